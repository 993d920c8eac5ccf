// One grid-stride loop, from a single thread to a full GPU. Argument: elements.
#include <cstdio>
#include <cstdlib>

__global__ void add(int n, const float *x, float *y) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride) {
    y[i] = x[i] + y[i];
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1 << 18;
  size_t bytes = n * sizeof(float);
  float *host = (float *)malloc(bytes), *x, *y;
  for (int i = 0; i < n; i++) host[i] = i % 100;
  cudaMalloc(&x, bytes);
  cudaMalloc(&y, bytes);
  cudaMemcpy(x, host, bytes, cudaMemcpyHostToDevice);
  cudaMemset(y, 0, bytes);

  add<<<1, 1>>>(n, x, y);                  // One thread.
  add<<<1, 32>>>(n, x, y);                 // One warp.
  add<<<1, 256>>>(n, x, y);                // One block, on one SM.
  add<<<(n + 255) / 256, 256>>>(n, x, y);  // A thread for each element.

  cudaMemcpy(host, y, bytes, cudaMemcpyDeviceToHost);
  printf("y[%d] = %g\n", n - 1, host[n - 1]);
}
