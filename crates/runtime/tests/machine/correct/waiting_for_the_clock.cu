// prints: waited
#include <stdio.h>

__global__ void wait(long long cycles, long long *waited) {
  long long start = clock64();
  while (clock64() - start < cycles) {
  }
  *waited = clock64() - start;
}

int main() {
  long long *waited, cycles = 200000000;
  cudaMallocManaged(&waited, sizeof *waited);
  wait<<<1, 1>>>(cycles, waited);
  cudaDeviceSynchronize();
  if (*waited >= cycles && *waited < cycles * 1.05) printf("waited\n");
}
