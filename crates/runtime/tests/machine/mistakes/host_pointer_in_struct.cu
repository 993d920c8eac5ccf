// prints: cudaErrorIllegalAddress
#include <stdio.h>

struct Vector {
  float *data;
  int length;
};

__global__ void clear(Vector v) {
  if (threadIdx.x < v.length) v.data[threadIdx.x] = 0;  // finds: host-pointer
}

int main() {
  Vector v = {new float[8], 8};
  clear<<<1, 32>>>(v);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
