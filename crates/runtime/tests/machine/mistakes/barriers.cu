__global__ void inside_the_if(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  for (int step = 32; step > 0; step /= 2) {
    if (threadIdx.x < step) {
      s[threadIdx.x] += s[threadIdx.x + step];
      __syncthreads();  // finds: divergent-barrier
    }
  }
  if (threadIdx.x == 0) *out = s[0];
}

__global__ void one_in_each_arm(int *out) {
  if (threadIdx.x % 2 == 0) {
    __syncthreads();  // finds: divergent-barrier
    out[threadIdx.x] = 1;
  } else {
    out[threadIdx.x] = 2;
    __syncthreads();
  }
}

int main() {
  int *out;
  cudaMalloc(&out, 64 * sizeof(int));
  inside_the_if<<<1, 64>>>(out);
  one_in_each_arm<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}
