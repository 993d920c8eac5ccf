// ends: deadlock
__device__ volatile int flag;

__global__ void wait() {
  while (flag == 0) {
  }
}

int main() {
  wait<<<3, 64>>>();
  cudaDeviceSynchronize();
}
