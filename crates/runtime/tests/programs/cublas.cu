// cuBLAS on small whole numbers, for which the order of the sums doesn't matter.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <stdio.h>

#include <initializer_list>

const int M = 70, N = 67, K = 130, ROOM = 140 * 140;

template <class T> T *filled(int seed) {
  T *values;
  cudaMallocManaged(&values, ROOM * sizeof(T));
  for (int i = 0; i < ROOM; i++) values[i] = T(float((i * seed + i / 11) % 7 - 3));
  return values;
}

template <class T> void show(const char *name, cublasStatus_t status, T *values) {
  cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < ROOM; i++) sum += (double)(float)values[i] * (i % 101);
  printf("%s: %d %.1f\n", name, status, sum);
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float *a = filled<float>(3), *b = filled<float>(5), *c = filled<float>(2), two = 2, one = 1, zero = 0, result;
  for (cublasOperation_t op_a : {CUBLAS_OP_N, CUBLAS_OP_T})
    for (cublasOperation_t op_b : {CUBLAS_OP_N, CUBLAS_OP_T})
      show("gemm", cublasSgemm(handle, op_a, op_b, M, N, K, &two, a, 135, b, 133, &one, c, 72), c);
  show("batched", cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 5, 6, 7, &one, a, 5, 35, b, 6, 0, &zero, c, 5, 30, 9), c);
  show("gemv", cublasSgemv(handle, CUBLAS_OP_N, M, K, &two, a, M, b, 2, &one, c, 1), c);
  show("gemv", cublasSgemv(handle, CUBLAS_OP_T, M, K, &two, a, M, b, 1, &zero, c, 3), c);
  show("axpy", cublasSaxpy(handle, 9000, &two, a, -2, c, 1), c);
  show("scal", cublasSscal(handle, 5000, &two, c, 2), c);
  show("geam", cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, &two, a, N, &one, b, M, c, M), c);
  show("short", cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &two, a, M - 1, b, K, &one, c, M), c);
  show("short", cublasSgemv(handle, CUBLAS_OP_N, M, K, &two, a, M - 1, b, 2, &one, c, 1), c);
  cublasSdot(handle, ROOM, a, 1, b, 1, &result);
  printf("dot: %g\n", result);
  cublasSnrm2(handle, 1000, a, 1, &result);
  printf("nrm2: %.3f\n", result);
  double *x = filled<double>(3), *y = filled<double>(4), half_of = 0.5;
  show("daxpy", cublasDaxpy(handle, ROOM, &half_of, x, 1, y, 1), y);
  half *p = filled<half>(3), *q = filled<half>(5);
  show("mixed", cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 64, 32, 16, &one, p, CUDA_R_16F, 64, q, CUDA_R_16F, 16, &zero, c, CUDA_R_32F, 64,
                             CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c);
  printf("%s\n", cublasGetStatusString(CUBLAS_STATUS_INVALID_VALUE));
  cublasDestroy(handle);
}
