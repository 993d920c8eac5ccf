__global__ void number(int *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x + 1; }

__global__ void smooth_in_place(int *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n) a[i] += a[i - 1];  // finds: race
}

__global__ void largest(const int *a, int *most) {
  if (a[threadIdx.x] > *most) *most = a[threadIdx.x];  // finds: race
}

__global__ void barrier_across_blocks(int *a, int *out) {
  a[blockIdx.x] = -1;
  __syncthreads();
  out[blockIdx.x] = a[gridDim.x - 1 - blockIdx.x];  // finds: race
}

int main() {
  int *a, *out;
  cudaMalloc(&a, 128 * sizeof(int));
  cudaMalloc(&out, 128 * sizeof(int));
  cudaMemset(out, 0, 128 * sizeof(int));
  number<<<2, 64>>>(a);
  largest<<<1, 64>>>(a, out);
  smooth_in_place<<<2, 64>>>(a, 128);
  barrier_across_blocks<<<4, 1>>>(a, out);
  cudaDeviceSynchronize();
}
