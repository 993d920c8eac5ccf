// Sampling leaves most of `order` unwritten, and that must cause no finding, fault or crash.
// prints: cudaSuccess
#include <assert.h>
#include <stdio.h>

__global__ void number(int *order, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) order[i] = i + 1;
}

__global__ void permute(const int *order, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  assert(order[i] > 0);
  out[order[i] - 1] = i;
}

int main() {
  int n = 1 << 30, *order, *out, some;
  cudaMalloc(&order, n * sizeof(int));
  cudaMalloc(&out, n * sizeof(int));
  number<<<n / 256, 256>>>(order, n);
  permute<<<n / 256, 256>>>(order, out, n);
  printf("%s\n", cudaGetErrorName(cudaMemcpy(&some, order + n / 3, sizeof some, cudaMemcpyDeviceToHost)));
  return 0 / some;
}
