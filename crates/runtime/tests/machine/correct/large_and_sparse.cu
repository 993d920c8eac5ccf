// Memory costs nothing until it is touched.
// prints: 1 5 1
#include <stdio.h>

__global__ void mark(char *a, size_t step) { a[threadIdx.x * step] = 5; }

int main() {
  size_t bytes = (size_t)24 << 30;
  char *a, *b, seen[3];
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMemset(a, 1, bytes);
  mark<<<1, 32>>>(a, bytes / 32);
  cudaMemcpy(b, a, bytes, cudaMemcpyDeviceToDevice);
  cudaMemcpy(seen, b + bytes / 2 - 1, 3, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", seen[0], seen[1], seen[2]);
}
