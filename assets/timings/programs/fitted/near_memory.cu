// What an SM serves by itself: L1, constant memory, a thread's own array, shared memory, shuffles and barriers.
#include <initializer_list>

#include "../common.h"

__constant__ float table[1024];

__global__ void cached(const float *in, float *out, int stride, int rounds) {
  float sum = 0;
  for (int r = 0; r < rounds; r++) sum += in[threadIdx.x % 32 * stride + r % 8];
  out[GLOBAL_INDEX] = sum;
}

__global__ void constant(float *out, int distinct, int rounds) {
  float sum = 0;
  for (int r = 0; r < rounds; r++) sum += table[threadIdx.x % distinct + r % 256];
  out[GLOBAL_INDEX] = sum;
}

__global__ void own_array(float *out, int spread, int rounds) {
  float counts[24];
  for (int k = 0; k < 24; k++) counts[k] = k;
  for (int r = 0; r < rounds; r++) counts[(r + threadIdx.x * spread) % 16] += 1;
  out[GLOBAL_INDEX] = counts[rounds % 24];
}

__device__ float total(float x) { return x; }
__device__ float total(float2 x) { return x.x + x.y; }
__device__ float total(float4 x) { return x.x + x.y + x.z + x.w; }

template <typename T>
__global__ void banks(float *out, int together, int stride, int rounds) {
  __shared__ T s[1280];
  for (int k = threadIdx.x; k < 1280; k += blockDim.x) s[k] = T();
  __syncthreads();
  float sum = 0;
  for (int r = 0; r < rounds; r++) sum += total(s[threadIdx.x % 32 / together * stride + r]);
  out[GLOBAL_INDEX] = sum;
}

__global__ void shuffles(float *out, int rounds) {
  float x = threadIdx.x;
  for (int r = 0; r < rounds; r++) x += __shfl_xor_sync(0xffffffff, x, 1);
  out[GLOBAL_INDEX] = x;
}

__global__ void barriers(float *out, int rounds) {
  __shared__ float s[1024];
  float x = threadIdx.x;
  for (int r = 0; r < rounds; r++) {
    s[threadIdx.x] = x;
    __syncthreads();
    x += s[threadIdx.x ^ 1];
    __syncthreads();
  }
  out[GLOBAL_INDEX] = x;
}

int main() {
  float *in = filled<float>(1 << 16), *out = filled<float>(4224 * 256);
  for (int stride : {0, 1, 2, 4, 8, 9, 16, 32, 33, 40, 64, 1000, 1001, 1024}) cached<<<2112, 256>>>(in, out, stride, 400);
  for (int distinct : {1, 4, 32}) constant<<<2112, 256>>>(out, distinct, 300);
  for (int spread : {0, 1}) own_array<<<2112, 256>>>(out, spread, 200);
  for (int stride : {1, 2, 8, 32}) banks<float><<<4224, 256>>>(out, 1, stride, 250);
  for (int together : {1, 2, 16, 32}) banks<float2><<<4224, 256>>>(out, together, 1, 250);
  for (int together : {1, 2, 4, 16, 32}) banks<float4><<<4224, 256>>>(out, together, 1, 250);
  shuffles<<<2112, 256>>>(out, 400);
  shuffles<<<1, 32>>>(out, 4000);
  for (int threads : {32, 256, 1024}) {
    barriers<<<2112 * 256 / threads, threads>>>(out, 200);
    barriers<<<1, threads>>>(out, 2000);
  }
}
