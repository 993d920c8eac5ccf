// prints: cudaErrorMisalignedAddress
#include <stdio.h>

__global__ void set(float *a) {
  a[threadIdx.x] = 1;  // finds: use-after-free
}

__global__ void wide(float *a) {
  *(float4 *)(a + 1) = make_float4(1, 2, 3, 4);  // finds: misaligned
}

int main() {
  float *kept, *freed;
  cudaMalloc(&kept, 256);
  cudaMalloc(&freed, 256);
  cudaFree(freed);
  set<<<1, 32>>>(freed);
  wide<<<1, 1>>>(kept);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
