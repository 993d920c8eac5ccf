// Launches a small kernel for ever.
__global__ void count(int *total) { atomicAdd(total, 1); }

int main() {
  int *total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  while (true) count<<<4, 64>>>(total);
}
