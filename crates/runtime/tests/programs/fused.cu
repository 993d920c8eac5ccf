// Which products nvcc fuses into a multiply-add when they pass through variables.
// The rounded product of a and a is exactly -c, so only a fused sum is not 0.
#include <cstdio>

__device__ float times(float a, float b) { return a * b; }
__device__ float plus(float a, float b) { return a + b; }

__global__ void variable(float *out, float a, float b, float c) {
  float product = a * b;
  out[0] = product + c;
}

__global__ void copied(float *out, float a, float b, float c) {
  float product = a * b, copy = product;
  out[0] = c + copy;
}

__global__ void through_functions(float *out, float a, float b, float c) { out[0] = plus(times(a, b), c); }

__global__ void subtracted(float *out, float a, float b, float c) {
  float product = a * b, opposite = -c;
  out[0] = product - opposite;
  out[1] = opposite - product;
}

__global__ void negated(float *out, float a, float b, float c) {
  float product = a * b, negative = -product;
  out[0] = negative - c;
}

__global__ void factor_changes(float *out, float a, float b, float c) {
  float product = a * b;
  a = out[1];
  out[0] = product + c;
  out[1] = a + 1;
}

__global__ void also_stored(float *out, float a, float b, float c) {
  float product = a * b;
  out[0] = product + c;
  out[1] = product;
}

__global__ void also_multiplied(float *out, float a, float b, float c) {
  float product = a * b;
  out[0] = product + c;
  out[1] = product * c;
}

__global__ void in_a_loop(float *out, float a, float b, float c) {
  float sum = c;
  for (int i = 0; i < 1 + (int)out[1]; i++) {
    float product = (a + i) * b;
    sum += product;
  }
  out[0] = sum;
}

__global__ void two_products(float *out, float a, float b, float c) {
  float first = a * b, second = (out[1] - a) * b;
  out[0] = first + second;
}

__global__ void rounded(float *out, float a, float b, float c) {
  float product = __fmul_rn(a, b);
  out[0] = product + c;
}

__global__ void doubles(float *out, float a, float b, float c) {
  double wide = 1 + (a - 1.0) / 65536, product = wide * wide;
  out[0] = product - (1 + (b - 1.0) / 32768);
}

int main() {
  void (*kernels[])(float *, float, float, float) = {variable,    copied,          through_functions, subtracted,
                                                     negated,     factor_changes,  also_stored,       also_multiplied,
                                                     in_a_loop,   two_products,    rounded,           doubles};
  float a = 1 + 1.0f / 8192, *out, seen[2];
  cudaMalloc(&out, sizeof seen);
  for (auto kernel : kernels) {
    cudaMemset(out, 0, sizeof seen);
    kernel<<<1, 1>>>(out, a, a, -(1 + 1.0f / 4096));
    cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);
    printf("%g %g\n", seen[0], seen[1]);
  }
}
