// cuRAND's default generator, XORWOW, for kernels and for the host. It gives the same integers and
// uniform numbers as the real library. Normal numbers may differ in their last digits.
#pragma once

struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

// One word of the state that lies so many subsequences and steps further on.
__device__ __native__ unsigned __xorwow_word(unsigned v0, unsigned v1, unsigned v2, unsigned v3, unsigned v4,
                                             unsigned long long subsequences, unsigned long long steps, int word);
constexpr unsigned __WEYL_STEP = 362437;

__device__ void __skip(curandState *state, unsigned long long subsequences, unsigned long long steps) {
  unsigned v0 = state->v[0], v1 = state->v[1], v2 = state->v[2], v3 = state->v[3], v4 = state->v[4];
  for (int word = 0; word < 5; word++) state->v[word] = __xorwow_word(v0, v1, v2, v3, v4, subsequences, steps, word);
  state->d += __WEYL_STEP * (unsigned)steps;
}
__device__ void skipahead(unsigned long long steps, curandState *state) { __skip(state, 0, steps); }
__device__ void skipahead_sequence(unsigned long long subsequences, curandState *state) { __skip(state, subsequences, 0); }

// The seed is scrambled, and mixed into the starting state of Marsaglia's paper.
__device__ void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, curandState *state) {
  unsigned low = 1099087573u * ((unsigned)seed ^ 0xaad26b49u), high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
  *state = curandState{6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, 0, 0, 0, 0};
  if (subsequence || offset) __skip(state, subsequence, offset);
}

__device__ unsigned curand(curandState *state) {
  unsigned mixed = state->v[0] ^ state->v[0] >> 2, last = state->v[4];
  state->v[0] = state->v[1], state->v[1] = state->v[2], state->v[2] = state->v[3], state->v[3] = last;
  state->v[4] = last = last ^ last << 4 ^ mixed ^ mixed << 1;
  return last + (state->d += __WEYL_STEP);
}

// Each number is the middle of its step, so 0 never comes.
__device__ float __scaled(unsigned bits, float step) { return fmaf((float)bits, step, step / 2); }
__device__ double __scaled_53(curandState *state) {
  unsigned long long low = curand(state), high = curand(state);
  return fma((double)(low ^ high << 21), 1.1102230246251565e-16, 0.55511151231257827e-16);
}
__device__ float curand_uniform(curandState *state) { return __scaled(curand(state), 2.3283064e-10f); }
__device__ double curand_uniform_double(curandState *state) { return __scaled_53(state); }

// Box and Muller's method makes two at a time.
__device__ float2 curand_normal2(curandState *state) {
  float radius = sqrtf(-2.0f * logf(curand_uniform(state))), angle = __scaled(curand(state), 2.3283064e-10f * 6.2831855f);
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}
__device__ double2 curand_normal2_double(curandState *state) {
  double radius = sqrt(-2.0 * log(__scaled_53(state))), half_turns = 2 * __scaled_53(state);
  return make_double2(radius * sinpi(half_turns), radius * cospi(half_turns));
}
__device__ float curand_normal(curandState *state) {
  if (!(state->boxmuller_flag ^= 1)) return state->boxmuller_extra;
  float2 both = curand_normal2(state);
  return state->boxmuller_extra = both.y, both.x;
}
__device__ double curand_normal_double(curandState *state) {
  if (!(state->boxmuller_flag_double ^= 1)) return state->boxmuller_extra_double;
  double2 both = curand_normal2_double(state);
  return state->boxmuller_extra_double = both.y, both.x;
}
__device__ float curand_log_normal(curandState *state, float mean, float deviation) { return expf(mean + deviation * curand_normal(state)); }

enum curandStatus {
  CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED, CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999
};
typedef curandStatus curandStatus_t;
enum curandRngType { CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW };
typedef curandRngType curandRngType_t;

// The host's generator draws from this many subsequences in turn.
constexpr int __SUBSEQUENCES = 4096;
struct curandGenerator_st {
  bool is_for_host;
  unsigned long long seed, position;
  cudaStream_t stream;
  // On the device, from the first numbers on.
  curandState *states;
};
typedef curandGenerator_st *curandGenerator_t;

// `position` counts draws, each of which takes so many steps.
__global__ void curand_seed(curandState *states, unsigned long long seed, unsigned long long position, int steps) {
  int own = blockIdx.x * blockDim.x + threadIdx.x;
  curandState state;
  curand_init(seed, own, steps * (position / __SUBSEQUENCES + (own < position % __SUBSEQUENCES)), &state);
  states[own] = state;
}
struct __integers { __device__ void operator()(curandState *state, unsigned *to, size_t at) const { to[at] = curand(state); } };
struct __uniform {
  __device__ void operator()(curandState *state, float *to, size_t at) const { to[at] = curand_uniform(state); }
  __device__ void operator()(curandState *state, double *to, size_t at) const { to[at] = curand_uniform_double(state); }
};
template <class T> struct __normal {
  T mean, deviation;
  __device__ void operator()(curandState *state, T *to, size_t at) const {
    T first, second;
    if (sizeof(T) == sizeof(float)) { float2 both = curand_normal2(state); first = both.x, second = both.y; }
    else { double2 both = curand_normal2_double(state); first = both.x, second = both.y; }
    to[2 * at] = mean + deviation * first, to[2 * at + 1] = mean + deviation * second;
  }
};
template <class T, class Draw> __global__ void curand_generate(curandState *states, int turn, T *numbers, size_t draws, Draw draw) {
  int own = blockIdx.x * blockDim.x + threadIdx.x;
  curandState state = states[own];
  for (size_t at = (own + __SUBSEQUENCES - turn) % __SUBSEQUENCES; at < draws; at += __SUBSEQUENCES) draw(&state, numbers, at);
  states[own] = state;
}

#define __RAND __host__ curandStatus_t
// Each draw makes `each` numbers.
template <class T, class Draw> __RAND __generate(curandGenerator_t generator, T *numbers, size_t count, int each, Draw draw) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  if (count % each) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (!generator->states) {
    if (cudaMalloc(&generator->states, __SUBSEQUENCES * sizeof(curandState))) return CURAND_STATUS_ALLOCATION_FAILED;
    curand_seed<<<__SUBSEQUENCES / 64, 64, 0, generator->stream>>>(generator->states, generator->seed, generator->position, each * sizeof(T) / 4);
  }
  T *on_device = numbers;
  if (generator->is_for_host && cudaMalloc(&on_device, count * sizeof(T))) return CURAND_STATUS_ALLOCATION_FAILED;
  int turn = (int)(generator->position % __SUBSEQUENCES);
  curand_generate<T, Draw><<<__SUBSEQUENCES / 64, 64, 0, generator->stream>>>(generator->states, turn, on_device, count / each, draw);
  generator->position += count / each;
  if (generator->is_for_host) cudaMemcpy(numbers, on_device, count * sizeof(T), cudaMemcpyDeviceToHost), cudaFree(on_device);
  return CURAND_STATUS_SUCCESS;
}
__RAND __restart(curandGenerator_t generator, unsigned long long position) {
  if (generator->states) cudaFreeAsync(generator->states, generator->stream);
  generator->states = 0, generator->position = position;
  return CURAND_STATUS_SUCCESS;
}
__RAND curandCreateGenerator(curandGenerator_t *made, curandRngType_t) { return *made = new curandGenerator_st{false, 0, 0, 0, 0}, CURAND_STATUS_SUCCESS; }
__RAND curandCreateGeneratorHost(curandGenerator_t *made, curandRngType_t) { return *made = new curandGenerator_st{true, 0, 0, 0, 0}, CURAND_STATUS_SUCCESS; }
__RAND curandDestroyGenerator(curandGenerator_t generator) {
  cudaFree(generator->states);
  delete generator;
  return CURAND_STATUS_SUCCESS;
}
__RAND curandSetStream(curandGenerator_t generator, cudaStream_t stream) { return generator->stream = stream, CURAND_STATUS_SUCCESS; }
__RAND curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) { return __restart(generator, offset); }
__RAND curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return generator->seed = seed, __restart(generator, generator->position);
}
__RAND curandGenerate(curandGenerator_t generator, unsigned *numbers, size_t count) { return __generate(generator, numbers, count, 1, __integers()); }
__RAND curandGenerateUniform(curandGenerator_t generator, float *numbers, size_t count) { return __generate(generator, numbers, count, 1, __uniform()); }
__RAND curandGenerateUniformDouble(curandGenerator_t generator, double *numbers, size_t count) { return __generate(generator, numbers, count, 1, __uniform()); }
__RAND curandGenerateNormal(curandGenerator_t generator, float *numbers, size_t count, float mean, float deviation) {
  return __generate(generator, numbers, count, 2, __normal<float>{mean, deviation});
}
__RAND curandGenerateNormalDouble(curandGenerator_t generator, double *numbers, size_t count, double mean, double deviation) {
  return __generate(generator, numbers, count, 2, __normal<double>{mean, deviation});
}
#undef __RAND

#define __OTHER_GENERATOR __unsupported__("cuRAND's generators other than XORWOW")
__OTHER_GENERATOR extern int CURAND_RNG_PSEUDO_MRG32K3A;
__OTHER_GENERATOR extern int CURAND_RNG_PSEUDO_MTGP32;
__OTHER_GENERATOR extern int CURAND_RNG_PSEUDO_MT19937;
__OTHER_GENERATOR extern int CURAND_RNG_PSEUDO_PHILOX4_32_10;
__OTHER_GENERATOR extern int CURAND_RNG_QUASI_DEFAULT;
__OTHER_GENERATOR extern int CURAND_RNG_QUASI_SOBOL32;
__OTHER_GENERATOR struct curandStatePhilox4_32_10_t;
__OTHER_GENERATOR struct curandStatePhilox4_32_10;
__OTHER_GENERATOR struct curandStateMRG32k3a_t;
__OTHER_GENERATOR struct curandStateMRG32k3a;
__OTHER_GENERATOR struct curandStateMtgp32;
__OTHER_GENERATOR struct curandStateSobol32;
#undef __OTHER_GENERATOR
__unsupported__("This distribution of cuRAND") void curand_poisson(...);
__unsupported__("This distribution of cuRAND") void curandGeneratePoisson(...);
__unsupported__("This distribution of cuRAND") void curandGenerateLogNormal(...);
