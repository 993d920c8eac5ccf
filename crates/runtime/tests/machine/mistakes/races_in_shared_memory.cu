__global__ void one_barrier_in_loop(const int *in, int *out) {
  __shared__ int tile[64];
  int sum = 0;
  for (int phase = 0; phase < 2; phase++) {
    tile[threadIdx.x] = in[threadIdx.x] + phase;
    __syncthreads();
    for (int k = 0; k < 64; k++) sum += tile[k];  // finds: race
  }
  out[threadIdx.x] = sum;
}

__global__ void one_warp_without_syncwarp(int *out) {
  __shared__ int s[32];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[31 - threadIdx.x];  // finds: race
}

__global__ void read_too_early(int *out) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[threadIdx.x ^ 32] + 1;  // finds: race
}

__global__ void count_too_early(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (threadIdx.x == 0) *out = count;  // finds: race
}

int main() {
  int *in, *out;
  cudaMalloc(&in, 64 * sizeof(int));
  cudaMalloc(&out, 64 * sizeof(int));
  cudaMemset(in, 0, 64 * sizeof(int));
  one_barrier_in_loop<<<1, 64>>>(in, out);
  one_warp_without_syncwarp<<<1, 32>>>(out);
  read_too_early<<<1, 64>>>(out);
  count_too_early<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}
