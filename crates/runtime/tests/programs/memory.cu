// Symbols, pitched, mapped and managed memory, streams, occupancy and the device's properties.
#include <stdio.h>
#include <stdlib.h>

__constant__ int weights[4];
__device__ int total = 100;
__managed__ int counted;

__global__ void weigh(const int *rows, size_t pitch) {
  const int *row = (const int *)((const char *)rows + blockIdx.x * pitch);
  atomicAdd(&total, row[threadIdx.x] * weights[threadIdx.x]);
  atomicAdd(&counted, 1);
}
__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }
__global__ void tiled(int *out) {
  __shared__ int tile[5000];
  tile[threadIdx.x] = 1;
  __syncthreads();
  *out = tile[*out];
}
__global__ void heap(int *out) {
  int *own = (int *)malloc(16), copy[4];
  memset(own, 0, 16);
  own[2] = threadIdx.x;
  memcpy(copy, own, 16);
  out[threadIdx.x] = copy[2] + copy[3];
  free(own);
}

int main() {
  int grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}, factors[] = {1, 10, 100, 1000}, *rows, sum;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, 16, 3);
  cudaMemcpy2D(rows, pitch, grid, 16, 16, 3, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weights, factors, sizeof factors);
  weigh<<<3, 4>>>(rows, pitch);
  cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  printf("%zu %d %d\n", pitch, sum, counted);

  int *pinned, *mapped, *device, amount = 7;
  cudaHostAlloc(&pinned, 16, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&mapped, pinned, 0);
  cudaMalloc(&device, 16);
  cudaStream_t first, second;
  cudaEvent_t ready;
  cudaStreamCreate(&first), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking), cudaEventCreate(&ready);
  heap<<<1, 4, 0, first>>>(device);
  cudaEventRecord(ready, first);
  cudaStreamWaitEvent(second, ready);
  cudaMemcpyAsync(pinned, device, 16, cudaMemcpyDeviceToHost, second);
  void *arguments[] = {&mapped, &amount};
  cudaLaunchKernel((void *)add, 1, 4, arguments, 0, second);
  cudaStreamSynchronize(second);
  printf("%d %d %d\n", pinned[0], pinned[3], cudaStreamQuery(second));

  int blocks, threads;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, 64, 0);
  printf("%d ", blocks);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 64, 60000);
  printf("%d ", blocks);
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add);
  printf("%d %d\n", blocks, threads);

  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%s %d.%d %zu %d %zu %zu %d %d\n", p.name, p.major, p.minor, p.totalGlobalMem, p.multiProcessorCount, p.sharedMemPerBlock,
         p.sharedMemPerBlockOptin, p.regsPerBlock, p.l2CacheSize);
  printf("%d %d %d %d %d %d %d\n", p.maxThreadsDim[2], p.maxGridSize[0], p.memoryBusWidth, p.asyncEngineCount, p.maxBlocksPerMultiProcessor,
         p.persistingL2CacheMaxSize, p.ECCEnabled);
}
