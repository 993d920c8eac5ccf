// What all the timed programs share. They set up their data without host loops, so they start quickly.
#pragma once
#include <cmath>
#include <cstdio>

#define GLOBAL_INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// The usual byte makes floats of about 0.75. Zeros would send divisions down their slow path.
template <typename T>
T *filled(size_t count, int byte = 0x3f) {
  T *array;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, byte, count * sizeof(T));
  return array;
}

__device__ inline unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  x = (x ^ (x >> 16)) * 0x45d9f3bu;
  return x ^ (x >> 16);
}
