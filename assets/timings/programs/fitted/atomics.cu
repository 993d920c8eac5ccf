// Atomics in global and in shared memory, on few addresses and on many.
#include <initializer_list>

#include "../common.h"

template <typename T>
__global__ void random_bins(T *bins, unsigned mask) { atomicAdd(&bins[scramble(GLOBAL_INDEX) & mask], (T)1); }

template <typename T>
__global__ void one_address(T *total, const T *in) { atomicAdd(total, in[GLOBAL_INDEX]); }

__global__ void in_a_row(float *bins, unsigned mask) { atomicAdd(&bins[GLOBAL_INDEX & mask], 1.0f); }

__global__ void one_for_a_warp(float *total) {
  if (threadIdx.x % 32 == 0) atomicAdd(total, 1.0f);
}

__global__ void largest(int *most) { atomicMax(most, (int)scramble(GLOBAL_INDEX)); }

__global__ void append(int *list, int *length) {
  if (scramble(GLOBAL_INDEX) % 2) list[atomicAdd(length, 1)] = GLOBAL_INDEX;
}

template <typename T, bool IS_COUNT>
__global__ void shared_bins(T *out, unsigned mask, int rounds) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  unsigned x = scramble(GLOBAL_INDEX);
  for (int r = 0; r < rounds; r++) {
    x = x * 1664525u + 1013904223u;
    atomicAdd(&bins[(x >> 20) & mask], IS_COUNT ? (T)1 : (T)r);
  }
  __syncthreads();
  out[GLOBAL_INDEX] = bins[threadIdx.x];
}

int main() {
  const int M = 1 << 20;
  for (unsigned bins : {1, 4, 32, 128, 256, 1024, 4096, 65536, M}) random_bins<<<4 * M / 256, 256>>>(filled<int>(bins, 0), bins - 1);
  for (unsigned bins : {1, 256, 65536}) random_bins<<<4 * M / 256, 256>>>(filled<float>(bins, 0), bins - 1);
  one_address<<<4 * M / 256, 256>>>(filled<int>(1, 0), filled<int>(4 * M, 1));
  one_address<<<M / 256, 256>>>(filled<float>(1, 0), filled<float>(M));
  one_address<<<M / 256, 256>>>(filled<double>(1, 0), filled<double>(M));
  for (unsigned bins : {32, 1024, M}) in_a_row<<<16 * M / 256, 256>>>(filled<float>(bins, 0), bins - 1);
  one_for_a_warp<<<4 * M / 256, 256>>>(filled<float>(1, 0));
  largest<<<4 * M / 256, 256>>>(filled<int>(1, 0));
  for (unsigned bins : {1, 8, 256}) {
    shared_bins<int, true><<<2112, 256>>>(filled<int>(M), bins - 1, 200);
    shared_bins<int, false><<<2112, 256>>>(filled<int>(M), bins - 1, 100);
    shared_bins<float, false><<<2112, 256>>>(filled<float>(M), bins - 1, 20);
  }
  append<<<4 * M / 256, 256>>>(filled<int>(4 * M), filled<int>(1, 0));
}
