// Times the work model's built-in kernels on a real GPU.
//
//   nvcc -O3 -arch=native -o kernel_times kernel_times.cu
//   echo "matmul 1000 0 256 0" | ./kernel_times
//
// Each input line is: kernel, n, iterations, threads per block, bytes of shared memory. For
// `empty`, n is the number of blocks. Each output line is a CSV row with the median event time,
// which includes about 6 µs of launch. Caches are warm.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n) {
    int row = i / n, column = i % n;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[i] = sum;
  }
}

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

__global__ void fma_chain(float* out, int n, int iterations) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float x = i;
#pragma unroll 32
    for (int k = 0; k < iterations; k++) x = x * 0.999f + 0.5f;
    out[i] = x;
  }
}

__global__ void empty() {}

namespace {

constexpr int REPEATS = 7;
constexpr long long MAX_ELEMENTS = 1LL << 28;

struct Launch {
  std::string kernel;
  long long n;
  int iterations;
  int threads;
  int shared_bytes;
};

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "kernel_times: %s\n", message.c_str());
  std::exit(1);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) fail(cudaGetErrorString(status));
}

template <typename... Parameters, typename... Arguments>
void time_kernel(const Launch& launch, long long blocks, void (*kernel)(Parameters...),
                 Arguments... arguments) {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             launch.shared_bytes));
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> times_ms(1 + REPEATS);
  for (float& time_ms : times_ms) {
    check(cudaEventRecord(start));
    kernel<<<blocks, launch.threads, launch.shared_bytes>>>(arguments...);
    check(cudaEventRecord(stop));
    check(cudaGetLastError());
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time_ms, start, stop));
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  // The first run only warms the caches.
  std::sort(times_ms.begin() + 1, times_ms.end());
  std::printf("%s,%lld,%d,%lld,%d,%d,%d,%.1f\n", launch.kernel.c_str(),
              launch.kernel == "empty" ? 0 : launch.n, launch.iterations, blocks, launch.threads,
              attributes.numRegs, launch.shared_bytes, times_ms[1 + REPEATS / 2] * 1000);
}

void run(const Launch& launch, float* a, float* b, float* c) {
  if (launch.n < 1 || launch.n > MAX_ELEMENTS || launch.threads < 1) {
    fail("n must be from 1 to 2^28, and threads at least 1");
  }
  long long elements = launch.kernel == "matmul" ? launch.n * launch.n : launch.n;
  if (elements > MAX_ELEMENTS) fail("a matrix may have at most 2^28 elements");
  long long blocks = (elements + launch.threads - 1) / launch.threads;
  int n = static_cast<int>(launch.n);
  if (launch.kernel == "matmul") {
    time_kernel(launch, blocks, matmul, a, b, c, n);
  } else if (launch.kernel == "vector-add") {
    time_kernel(launch, blocks, vector_add, a, b, c, n);
  } else if (launch.kernel == "fma") {
    time_kernel(launch, blocks, fma_chain, c, n, launch.iterations);
  } else if (launch.kernel == "empty") {
    time_kernel(launch, launch.n, empty);
  } else {
    fail("the kernels are matmul, vector-add, fma and empty, not " + launch.kernel);
  }
}

}  // namespace

int main() {
  float* arrays[3];
  for (float*& array : arrays) {
    check(cudaMalloc(&array, MAX_ELEMENTS * sizeof(float)));
    check(cudaMemset(array, 0, MAX_ELEMENTS * sizeof(float)));
  }
  std::puts("kernel,n,iterations,blocks,threads,registers,shared_bytes,time_us");
  Launch launch;
  while (std::cin >> launch.kernel) {
    if (!(std::cin >> launch.n >> launch.iterations >> launch.threads >> launch.shared_bytes)) {
      fail("expected n, iterations, threads and shared bytes after " + launch.kernel);
    }
    run(launch, arrays[0], arrays[1], arrays[2]);
  }
}
