// Threads that have ended don't hold up a barrier.
// prints: 39 39 64
#include <stdio.h>

__global__ void early(int *out, int n) {
  __shared__ int s[64];
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[n - 1 - threadIdx.x];
}

__global__ void guarded(int *out, int n) {
  __shared__ int s[64];
  if (threadIdx.x < n) {
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = s[n - 1 - threadIdx.x];
  }
}

__global__ void halving(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x >= step) return;
    s[threadIdx.x] += s[threadIdx.x + step];
  }
  *out = s[0];
}

int main() {
  int *out;
  cudaMallocManaged(&out, 192 * sizeof(int));
  early<<<1, 64>>>(out, 40);
  guarded<<<1, 64>>>(out + 64, 40);
  halving<<<1, 64>>>(out + 128);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[64], out[128]);
}
