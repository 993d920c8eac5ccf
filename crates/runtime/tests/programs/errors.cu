// What the runtime returns for calls that are wrong, and how a kernel's fault sticks.
#include <stdio.h>
#include <stdlib.h>

#define SHOW(call) { int code = call; printf("%s: %d, then %d\n", #call, code, cudaGetLastError()); }
#define LAUNCH(...) { __VA_ARGS__; printf("%s: %d\n", #__VA_ARGS__, cudaGetLastError()); }

__device__ int table[8];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int *to) { *to = 1; }

int main() {
  int host[16] = {}, *device, *pinned, *other;
  void *address;
  float ms;
  cudaMalloc(&device, 32);
  cudaMallocHost(&pinned, 64);
  cudaEvent_t never, untimed;
  cudaEventCreate(&never);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(untimed);
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(bounded<<<1, 128>>>());
  LAUNCH(nothing<<<1, 1, 49153>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  LAUNCH(nothing<<<1, 1, 100000>>>());
  SHOW(cudaLaunchCooperativeKernel((void *)nothing, 10000, 1024, 0));
  SHOW(cudaMalloc(&other, 1ull << 40));
  SHOW(cudaMemcpy(device, host, 36, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 32, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(pinned, device, 32, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(pinned, device, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 32, (cudaMemcpyKind)7));
  SHOW(cudaMemcpy(table, host, 32, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(table, host, 36));
  SHOW(cudaMemcpyToSymbol(table, host, 16, 16));
  SHOW(cudaMemcpyToSymbol(&table, host, 32));
  SHOW(cudaMemcpyToSymbol("table", host, 32));
  SHOW(cudaGetSymbolAddress(&address, host));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFree(pinned));
  SHOW(cudaHostGetDevicePointer(&address, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaEventElapsedTime(&ms, never, never));
  SHOW(cudaEventSynchronize(untimed));
  SHOW(cudaEventElapsedTime(&ms, untimed, untimed));
  SHOW(cudaEventQuery(never));
  SHOW(cudaSetDevice(9));
  LAUNCH(store<<<1, 1>>>(0));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&other, 4));
  SHOW(cudaGetLastError());
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
