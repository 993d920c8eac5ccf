// ends: stopped
__global__ void forever(float *a) {
  for (unsigned i = 0; i != 1; i += 2) a[threadIdx.x] = i;
}

int main() {
  float *a;
  cudaMalloc(&a, 256 * sizeof(float));
  forever<<<1, 256>>>(a);
  cudaDeviceSynchronize();
}
