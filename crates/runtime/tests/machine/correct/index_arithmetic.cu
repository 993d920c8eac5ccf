// The machine works on a whole warp's indices at once. The host, which has no such shortcut, checks it
// with seeded chains of operations, near every place where 32 or 64 bits wrap.
#include <stdio.h>
#include <stdlib.h>

const int kSteps = 12, kThreads = 5 * 9;

struct Chain {
  int op[kSteps];
  long long value[kSteps];
};

template <typename T>
__host__ __device__ long long follow(const Chain &chain, int x, int y) {
  T a = x, b = y;
  for (int step = 0; step < kSteps; step++) {
    T value = chain.value[step];
    switch (chain.op[step]) {
      case 0: a = a + value; break;
      case 1: a = value - a; break;
      case 2: a = a * value + b; break;
      case 3: b = b * value; break;
      case 4: a = a << (value & 31); break;
      case 5: a = a - b; break;
      case 6: b = a / (value & 15 | 1); break;
      case 7: b = (a & 31) + b; break;
      case 8: if (a < value) b = b + 3; break;
      case 9: if (a <= b) a = value; break;
      case 10: if (a == value) b = 7; break;
      case 11: a = (int)a; break;
      case 12: b = (unsigned)b; break;
      default: { T other = a; a = b; b = other; }
    }
  }
  return (long long)a * 31 + b;
}

template <typename T>
__global__ void in_lanes(Chain chain, long long *out) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = follow<T>(chain, threadIdx.x, threadIdx.y);
}

template <typename T>
int differences(const Chain &chain, long long *out) {
  in_lanes<T><<<1, dim3(5, 9)>>>(chain, out);
  cudaDeviceSynchronize();
  int count = 0;
  for (int i = 0; i < kThreads; i++) count += out[i] != follow<T>(chain, i % 5, i / 5);
  return count;
}

int main() {
  const long long edges[] = {0, 0, 0, 0, 1LL << 28, 1LL << 31, -(1LL << 31), 1LL << 32, 0x7ffffffffffffff0};
  long long *out;
  cudaMallocManaged(&out, kThreads * sizeof *out);
  int count = 0;
  for (int round = 0; round < 200; round++) {
    Chain chain;
    for (int step = 0; step < kSteps; step++) {
      chain.op[step] = rand() % 14;
      chain.value[step] = edges[rand() % 9] + rand() % 17 - 8;
    }
    count += differences<int>(chain, out) + differences<unsigned>(chain, out);
    count += differences<long long>(chain, out) + differences<size_t>(chain, out);
  }
  printf("%d differences\n", count);  // prints: 0 differences
}
