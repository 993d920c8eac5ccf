// prints: 496 64 496 55555555 16 21
#include <stdio.h>

__global__ void with_syncwarp(int *out) {
  __shared__ int s[32];
  s[threadIdx.x] = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) {
    __syncwarp();
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
  }
  if (threadIdx.x == 0) *out = s[0];
}

__global__ void with_volatile(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  volatile int *v = s;
  if (threadIdx.x < 32)
    for (int step = 32; step > 0; step /= 2) v[threadIdx.x] += v[threadIdx.x + step];
  if (threadIdx.x == 0) *out = s[0];
}

__global__ void with_shuffles(int *out) {
  int sum = threadIdx.x, rounds = 0;
  while (rounds < threadIdx.x % 5) rounds++;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  unsigned even = __ballot_sync(0xffffffff, threadIdx.x % 2 == 0);
  int first = __shfl_sync(0xffffffff, threadIdx.x, 0, 16), many = __syncthreads_count(threadIdx.x > 10);
  if (threadIdx.x == 31) out[0] = sum + rounds - 1, out[1] = even, out[2] = first, out[3] = many;
}

int main() {
  int *out;
  cudaMallocManaged(&out, 6 * sizeof(int));
  with_syncwarp<<<1, 32>>>(out);
  with_volatile<<<1, 64>>>(out + 1);
  with_shuffles<<<1, 32>>>(out + 2);
  cudaDeviceSynchronize();
  printf("%d %d %d %x %d %d\n", out[0], out[1], out[2], out[3], out[4], out[5]);
}
