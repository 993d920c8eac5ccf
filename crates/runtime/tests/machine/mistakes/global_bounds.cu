// A small overrun is no error on a GPU, and a far one is.
// prints: cudaSuccess cudaErrorIllegalAddress
#include <stdio.h>

__global__ void shift(const int *in, int *out) {
  int i = threadIdx.x;
  int left = in[i - 1];  // finds: out-of-bounds
  out[i + 1] = left;     // finds: out-of-bounds
}

__global__ void leap(int *out) {
  out[1 << 28] = 1;  // finds: out-of-bounds
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 64 * sizeof(int));
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMemset(in, 0, 64 * sizeof(int));
  shift<<<1, 64>>>(in, out);
  printf("%s ", cudaGetErrorName(cudaDeviceSynchronize()));
  leap<<<1, 1>>>(out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
