// Lanes that recurse to different depths, with arrays of their own, and that call through pointers.
// prints: 0 1 55 | 0 1 4 9 | 6765
#include <stdio.h>

__host__ __device__ int fibonacci(int n) {
  if (n < 2) return n;
  int parts[2];
  for (int i = 0; i < 2; i++) parts[i] = fibonacci(n - 1 - i);
  return parts[0] + parts[1];
}

__device__ int twice(int x) { return 2 * x; }
__device__ int square(int x) { return x * x; }

__global__ void call(int *out) {
  int (*chosen)(int) = threadIdx.x % 2 ? square : twice;
  out[threadIdx.x] = fibonacci(threadIdx.x);
  out[16 + threadIdx.x] = chosen(threadIdx.x);
}

int main() {
  int *a;
  cudaMallocManaged(&a, 32 * sizeof(int));
  call<<<1, 11>>>(a);
  cudaDeviceSynchronize();
  printf("%d %d %d | %d %d %d %d | %d\n", a[0], a[1], a[10], a[16], a[17], a[18], a[19], fibonacci(20));
}
