__global__ void set(int *a) { *a = 7; }

int main() {
  int *a;
  cudaMallocManaged(&a, sizeof(int));
  *a = 0;
  set<<<1, 1>>>(a);
  int early = *a;  // finds: not-synchronised
  cudaDeviceSynchronize();
  return early - *a;
}
