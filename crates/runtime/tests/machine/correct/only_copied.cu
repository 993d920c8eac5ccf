// Padding, and values that are copied and never used, are no mistakes.
// prints: x 2.5 7
#include <stdio.h>

struct Padded {
  char letter;
  double weight;
  int unused[20];
};

__global__ void copy(const Padded *in, Padded *out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void stage(const int *in, int *out, int n) {
  __shared__ int s[32];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < n) out[threadIdx.x] = s[threadIdx.x] + 1;
}

int pass(int value) { return value; }

int main() {
  Padded host[2], *in, *out;
  host[0].letter = 'x';
  host[0].weight = 2.5;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  copy<<<1, 2>>>(in, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  host[1].unused[0] = pass(host[1].unused[1]);

  int *numbers, six = 6, result;
  cudaMalloc(&numbers, 64 * sizeof(int));
  cudaMemcpy(numbers, &six, sizeof six, cudaMemcpyHostToDevice);
  stage<<<1, 32>>>(numbers, numbers + 32, 1);
  cudaMemcpy(&result, numbers + 32, sizeof result, cudaMemcpyDeviceToHost);
  printf("%c %g %d\n", host[0].letter, host[0].weight, result);
}
