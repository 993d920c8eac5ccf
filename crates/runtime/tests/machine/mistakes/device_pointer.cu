// ends: crashed
__device__ int counter;

int main() {
  int *a;
  counter = 1;  // finds: device-pointer
  cudaMalloc(&a, sizeof(int));
  a[0] = 1;  // finds: device-pointer
}
