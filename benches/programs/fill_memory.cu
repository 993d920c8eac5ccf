// Writes to far more memory than a run may hold, on the device, so that races are tracked too.
__global__ void touch(int *a) { a[((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 4096] = threadIdx.x; }

int main() {
  int *a;
  cudaMalloc(&a, (size_t)16 << 30);
  touch<<<1, 32>>>(a);
  for (int part = 0; part < 1024; part++) touch<<<16, 64>>>(a + (size_t)part * 1024 * 4096);
  cudaDeviceSynchronize();
}
