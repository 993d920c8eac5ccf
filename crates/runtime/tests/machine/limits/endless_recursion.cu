// prints: cudaErrorIllegalAddress
// ends: crashed
#include <stdio.h>

__host__ __device__ int down(int depth) { return depth < 0 ? 0 : down(depth + 1) * 3 + down(depth + 2); }

__global__ void recurse(int *out) { *out = down(0); }

int main() {
  int *out;
  cudaMalloc(&out, sizeof(int));
  recurse<<<1, 1>>>(out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  fflush(stdout);
  return down(0);
}
