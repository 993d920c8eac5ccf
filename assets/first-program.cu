// Each thread squares one number.
// Press Run. Then change something, and run it again.
#include <stdio.h>

__global__ void square(int *numbers, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) numbers[i] = i * i;
}

int main() {
  int n = 40000;
  int *numbers;
  cudaMallocManaged(&numbers, n * sizeof(int));

  int threads = 256;
  int blocks = (n + threads - 1) / threads;
  square<<<blocks, threads>>>(numbers, n);
  cudaDeviceSynchronize();

  printf("%d blocks of %d threads\n", blocks, threads);
  printf("numbers[12] = %d\n", numbers[12]);
  cudaFree(numbers);
}
