// prints: 256 780 42 8
#include <stdio.h>

__device__ int lock, arrived;
__device__ unsigned finished;

__global__ void locked(int *total) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void last_block_sums(int *parts, int *total) {
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(&finished, gridDim.x) != gridDim.x - 1) return;
  int sum = 0;
  for (int block = 0; block < gridDim.x; block++) sum += parts[block];
  *total = sum;
}

__global__ void message(int *data, volatile int *flag, int *out) {
  if (blockIdx.x == 1) {
    *data = 42;
    __threadfence();
    *flag = 1;
  } else {
    int tries = 0;
    while (*flag == 0) tries++;
    __threadfence();
    *out = tries < 0 ? 0 : *data;
  }
}

__global__ void all_meet(int *out) {
  if (threadIdx.x == 0) {
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) < gridDim.x) {
    }
  }
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 33) *out = atomicAdd(&arrived, 0);
}

int main() {
  int *a;
  cudaMallocManaged(&a, 64 * sizeof(int));
  cudaMemset(a, 0, 64 * sizeof(int));
  locked<<<4, 64>>>(a);
  last_block_sums<<<40, 1>>>(a + 8, a + 1);
  message<<<2, 1>>>(a + 4, a + 5, a + 2);
  all_meet<<<8, 64>>>(a + 3);
  cudaDeviceSynchronize();
  printf("%d %d %d %d\n", a[0], a[1], a[2], a[3]);
}
