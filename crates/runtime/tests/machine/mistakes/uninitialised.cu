__global__ void edge(const int *in, int *out, int n) {
  __shared__ int s[64];
  if (threadIdx.x < n) s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = 2 * s[63 - threadIdx.x];  // finds: uninitialised
}

__global__ void no_zero(const int *in, int *total, int n) {
  int sum;
  for (int i = 0; i < n; i++) sum += in[i];  // finds: uninitialised
  atomicAdd(total, sum);                     // finds: uninitialised
}

__global__ void copy_half(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }

int main() {
  int *in, *out, *total, *half, host[64];
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMalloc(&half, sizeof host);
  cudaMalloc(&total, sizeof(int));
  cudaMemset(in, 0, sizeof host);
  edge<<<1, 64>>>(in, out, 50);
  no_zero<<<1, 1>>>(in, total, 64);
  copy_half<<<1, 32>>>(in, half);
  cudaMemcpy(host, half, sizeof host, cudaMemcpyDeviceToHost);
  if (host[31] == 1) return 1;
  if (host[32] == 1) return 1;  // finds: uninitialised
}
