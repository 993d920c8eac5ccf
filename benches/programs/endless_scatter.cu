// Reads and writes at random for ever, so that no pattern repeats and no cache helps.
__global__ void scatter(unsigned *a, unsigned mask) {
  unsigned state = threadIdx.x;
  while (true) {
    state = state * 1664525u + 1013904223u;
    a[(state >> 6 & mask & ~31u) + threadIdx.x] += state;
  }
}

int main() {
  unsigned *a, n = 1 << 24;
  cudaMalloc(&a, n * sizeof *a);
  cudaMemset(a, 0, n * sizeof *a);
  scatter<<<1, 32>>>(a, n - 1);
  cudaDeviceSynchronize();
}
