// prints: cudaSuccess cudaErrorIllegalAddress
#include <stdio.h>

__global__ void own_array(int *out, int last) {
  int values[4];
  for (int i = 0; i <= last; i++) values[i] = i;  // finds: out-of-bounds
  out[threadIdx.x] = values[threadIdx.x % 4];
}

__global__ void too_little_shared() {
  extern __shared__ int s[];
  s[threadIdx.x] = 1;  // finds: out-of-bounds
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  own_array<<<1, 32>>>(out, 4);
  printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
  too_little_shared<<<1, 256, 256>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
