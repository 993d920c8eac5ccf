// Threads that all store the same value don't race, and nor does a graph search that marks a node twice.
// prints: 1 5 6
#include <stdio.h>

__global__ void any_odd(int *found) {
  if (threadIdx.x % 2) *found = 1;
}

__global__ void all_set_then_read(int *out) {
  __shared__ int width;
  width = 5;
  out[threadIdx.x] = width;
}

__global__ void search(int *level, int n, int depth) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (level[node] != depth) return;
  for (int next = 2 * node; next < 2 * node + 3 && next < n; next++)
    if (level[next] == -1) level[next] = depth + 1;
}

int main() {
  int *found, *out, *level;
  cudaMallocManaged(&found, sizeof(int));
  cudaMallocManaged(&out, 64 * sizeof(int));
  cudaMallocManaged(&level, 128 * sizeof(int));
  *found = 0;
  for (int i = 0; i < 128; i++) level[i] = i == 0 ? 0 : -1;
  any_odd<<<4, 64>>>(found);
  all_set_then_read<<<1, 64>>>(out);
  for (int depth = 0; depth < 8; depth++) search<<<2, 64>>>(level, 128, depth);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", *found, out[63], level[100]);
}
