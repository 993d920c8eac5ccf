// Threads that work together through shared memory.
#include "../common.h"

__global__ void largest(const float *in, float *out) {
  __shared__ float s[512];
  int t = threadIdx.x, i = blockIdx.x * 1024 + t;
  s[t] = fmaxf(in[i], in[i + 512]);
  __syncthreads();
  for (int half = 256; half >= 32; half >>= 1) {
    if (t < half) s[t] = fmaxf(s[t], s[t + half]);
    __syncthreads();
  }
  if (t < 32) {
    float most = s[t];
    for (int offset = 16; offset > 0; offset /= 2) most = fmaxf(most, __shfl_down_sync(0xffffffff, most, offset));
    if (t == 0) out[blockIdx.x] = most;
  }
}

__global__ void sum_in_place(float *data) {
  float *own = data + 2 * blockIdx.x * blockDim.x;
  for (int stride = 1; stride <= blockDim.x; stride *= 2) {
    if (threadIdx.x % stride == 0) own[2 * threadIdx.x] += own[2 * threadIdx.x + stride];
    __syncthreads();
  }
}

__global__ void exclusive_scan(int *out, const int *in, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x, first = blockIdx.x * n, gap = 1;
  s[2 * t] = in[first + 2 * t];
  s[2 * t + 1] = in[first + 2 * t + 1];
  for (int busy = n >> 1; busy > 0; busy >>= 1, gap *= 2) {
    __syncthreads();
    if (t < busy) s[gap * (2 * t + 2) - 1] += s[gap * (2 * t + 1) - 1];
  }
  if (t == 0) s[n - 1] = 0;
  for (int busy = 1; busy < n; busy *= 2) {
    gap >>= 1;
    __syncthreads();
    if (t < busy) {
      int left = gap * (2 * t + 1) - 1, right = left + gap, held = s[left];
      s[left] = s[right];
      s[right] += held;
    }
  }
  __syncthreads();
  out[first + 2 * t] = s[2 * t];
  out[first + 2 * t + 1] = s[2 * t + 1];
}

__global__ void bitonic(unsigned *out) {
  __shared__ unsigned s[256];
  unsigned t = threadIdx.x;
  s[t] = scramble(GLOBAL_INDEX);
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size *= 2)
    for (unsigned gap = size / 2; gap > 0; gap /= 2) {
      unsigned other = t ^ gap;
      if (other > t && (s[t] > s[other]) == ((t & size) == 0)) {
        unsigned held = s[t];
        s[t] = s[other];
        s[other] = held;
      }
      __syncthreads();
    }
  out[GLOBAL_INDEX] = s[t];
}

__global__ void normalise(float *out, const float *in, int width) {
  __shared__ float squares[128];
  const float *row = in + blockIdx.x * width;
  float sum = 0;
  for (int k = threadIdx.x; k < width; k += blockDim.x) sum += row[k] * row[k];
  squares[threadIdx.x] = sum;
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half) squares[threadIdx.x] += squares[threadIdx.x + half];
    __syncthreads();
  }
  float scale = rsqrtf(squares[0] / width);
  for (int k = threadIdx.x; k < width; k += blockDim.x) out[blockIdx.x * width + k] = row[k] * scale;
}

__global__ void letters(unsigned *counts, int n) {
  for (int i = GLOBAL_INDEX; i < n; i += blockDim.x * gridDim.x) atomicAdd(&counts[scramble(i) % 26 / 4], 1);
}

__global__ void letters_in_private(unsigned *counts, int n) {
  __shared__ unsigned own[7];
  if (threadIdx.x < 7) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = GLOBAL_INDEX; i < n; i += blockDim.x * gridDim.x) atomicAdd(&own[scramble(i) % 26 / 4], 1);
  __syncthreads();
  if (threadIdx.x < 7) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

int main() {
  const int N = 16 << 20;
  largest<<<N / 1024, 512>>>(filled<float>(N), filled<float>(N / 1024));
  sum_in_place<<<N / 512, 256>>>(filled<float>(N));
  exclusive_scan<<<N / 512, 256, 2048>>>(filled<int>(N), filled<int>(N, 0), 512);
  bitonic<<<N / 1024, 256>>>(filled<unsigned>(N / 4));
  normalise<<<N / 2048, 128>>>(filled<float>(N), filled<float>(N), 2048);
  letters<<<1024, 256>>>(filled<unsigned>(7, 0), N / 8);
  letters_in_private<<<1024, 256>>>(filled<unsigned>(7, 0), 2 * N);
}
