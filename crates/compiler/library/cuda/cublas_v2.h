// The common calls of cuBLAS. Each is one or two products C = alpha * A * B + beta * C.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#define __EACH_STATUS(X) \
  X(CUBLAS_STATUS_SUCCESS, 0, "success") \
  X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized") \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed") \
  X(CUBLAS_STATUS_INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function") \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
  X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed") \
  X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU") \
  X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed") \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported") \
  X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")
enum cublasStatus_t { __EACH_STATUS(__AS_CODE) };
__host__ const char *cublasGetStatusName(cublasStatus_t status) {
  switch ((int)status) { __EACH_STATUS(__AS_NAME) }
  return "<unknown>";
}
__host__ const char *cublasGetStatusString(cublasStatus_t status) {
  switch ((int)status) { __EACH_STATUS(__AS_WORDS) }
  return "<unknown>";
}
#undef __EACH_STATUS

enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99 };
enum cudaDataType { CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_R_16BF = 14 };
typedef cudaDataType cudaDataType_t;
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF = 75, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};
struct cublasContext { cudaStream_t stream; };
typedef cublasContext *cublasHandle_t;

// After the sizes, each matrix has its pointer, its type, and its steps to the next row, column and matrix.
__host__ __native__ cudaError_t __matrix_product(cudaStream_t stream, int rows, int columns, int depth, int batches, double alpha, double beta,
                                                 const void *a, int a_type, long a_row, long a_column, long a_batch,
                                                 const void *b, int b_type, long b_row, long b_column, long b_batch,
                                                 void *c, int c_type, long c_row, long c_column, long c_batch);

namespace __blas {

struct Matrix { const void *first; int type; long row, column, batch; };
__host__ Matrix identity() { return {0, -1, 0, 0, 0}; }
__host__ int type_of(const float *) { return CUDA_R_32F; }
__host__ int type_of(const double *) { return CUDA_R_64F; }
__host__ int type_of(const __half *) { return CUDA_R_16F; }
__host__ Matrix matrix(const void *first, int type, cublasOperation_t op, int leading, long batch = 0) {
  return op == CUBLAS_OP_N ? Matrix{first, type, 1, leading, batch} : Matrix{first, type, leading, 1, batch};
}
// A vector with a negative step starts at its far end.
template <class T> __host__ Matrix column(const T *x, int count, int step) { return {step < 0 ? x - (long)(count - 1) * step : x, type_of(x), step, 0, 0}; }
__host__ Matrix transposed(Matrix m) { return {m.first, m.type, m.column, m.row, m.batch}; }
__host__ bool is_short(cublasOperation_t op, int leading, int rows, int columns) { return leading < max(1, op == CUBLAS_OP_N ? rows : columns); }

// It may lie on either side, as the pointer mode says.
template <class T> __host__ double scalar(const T *pointer) {
  T value = T(0.0);
  if (__memory_type(pointer) == cudaMemoryTypeDevice) cudaMemcpy(&value, pointer, sizeof(T), cudaMemcpyDeviceToHost);
  else value = *pointer;
  return value;
}

__host__ cublasStatus_t product(cublasHandle_t handle, int rows, int columns, int depth, int batches, double alpha, Matrix a, Matrix b, double beta, Matrix c) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (rows < 0 || columns < 0 || depth < 0 || batches < 0) return CUBLAS_STATUS_INVALID_VALUE;
  cudaError_t error = __matrix_product(handle->stream, rows, columns, depth, batches, alpha, beta, a.first, a.type, a.row, a.column, a.batch,
                                       b.first, b.type, b.row, b.column, b.batch, (void *)c.first, c.type, c.row, c.column, c.batch);
  return error ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

__host__ cublasStatus_t refuse(const char *name, int parameter) {
  printf(" ** On entry to %s  parameter number %d had an illegal value\n", name, parameter);
  return CUBLAS_STATUS_INVALID_VALUE;
}

__host__ cublasStatus_t gemm(const char *name, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, double alpha,
                             const void *a, int a_type, int lda, long a_batch, const void *b, int b_type, int ldb, long b_batch,
                             double beta, void *c, int c_type, int ldc, long c_batch, int batches) {
  if (is_short(op_a, lda, m, k)) return refuse(name, 8);
  if (is_short(op_b, ldb, k, n)) return refuse(name, 10);
  if (ldc < max(1, m)) return refuse(name, 13);
  return product(handle, m, n, k, batches, alpha, matrix(a, a_type, op_a, lda, a_batch), matrix(b, b_type, op_b, ldb, b_batch), beta,
                 matrix(c, c_type, CUBLAS_OP_N, ldc, c_batch));
}

template <class T> __host__ cublasStatus_t axpby(cublasHandle_t handle, int n, double alpha, const T *x, int step_x, double beta, T *y, int step_y) {
  return product(handle, max(n, 0), 1, 1, 1, alpha, column(x, n, step_x), identity(), beta, column(y, n, step_y));
}

template <class T> __host__ cublasStatus_t dot(cublasHandle_t handle, int n, const T *x, int step_x, const T *y, int step_y, T *result, bool takes_root) {
  T *on_device, sum = 0;
  if (cudaMalloc(&on_device, sizeof(T))) return CUBLAS_STATUS_EXECUTION_FAILED;
  cudaMemset(on_device, 0, sizeof(T));
  cublasStatus_t status = product(handle, 1, 1, max(n, 0), 1, 1, transposed(column(x, n, step_x)), column(y, n, step_y), 0, column(on_device, 1, 1));
  if (!status && cudaMemcpyAsync(&sum, on_device, sizeof(T), cudaMemcpyDeviceToHost, handle->stream)) status = CUBLAS_STATUS_EXECUTION_FAILED;
  cudaFreeAsync(on_device, 0);
  if (takes_root) sum = sqrt(sum);
  if (!status) cudaMemcpy(result, &sum, sizeof(T), cudaMemcpyDefault);
  return status;
}

__host__ cublasStatus_t move(int rows, int columns, int size, const void *from, int from_leading, void *to, int to_leading, cudaMemcpyKind kind) {
  if (rows < 0 || columns < 0 || size <= 0 || from_leading < max(rows, 1) || to_leading < max(rows, 1)) return CUBLAS_STATUS_INVALID_VALUE;
  size_t bytes = size;
  cudaError_t error = from_leading == rows && to_leading == rows
                          ? cudaMemcpy(to, from, bytes * rows * columns, kind)
                          : cudaMemcpy2D(to, bytes * to_leading, from, bytes * from_leading, bytes * rows, columns, kind);
  return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

}  // namespace __blas

#define __BLAS __host__ cublasStatus_t
__BLAS cublasCreate(cublasHandle_t *handle) { return *handle = new cublasContext{0}, CUBLAS_STATUS_SUCCESS; }
__BLAS cublasDestroy(cublasHandle_t handle) {
  if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return cudaDeviceSynchronize(), CUBLAS_STATUS_SUCCESS;
}
__BLAS cublasSetStream(cublasHandle_t handle, cudaStream_t stream) { return handle->stream = stream, CUBLAS_STATUS_SUCCESS; }
__BLAS cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) { return *stream = handle->stream, CUBLAS_STATUS_SUCCESS; }
__BLAS cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t) { return CUBLAS_STATUS_SUCCESS; }
__BLAS cublasSetMathMode(cublasHandle_t, cublasMath_t) { return CUBLAS_STATUS_SUCCESS; }

#define __TRANSFERS(verb, kind)                                                                                                \
  __BLAS cublas##verb##Matrix(int rows, int columns, int size, const void *from, int from_leading, void *to, int to_leading) { \
    return __blas::move(rows, columns, size, from, from_leading, to, to_leading, kind);                                        \
  }                                                                                                                            \
  __BLAS cublas##verb##Vector(int n, int size, const void *from, int from_step, void *to, int to_step) {                       \
    return __blas::move(1, n, size, from, from_step, to, to_step, kind);                                                       \
  }
__TRANSFERS(Set, cudaMemcpyHostToDevice)
__TRANSFERS(Get, cudaMemcpyDeviceToHost)

#define __PRODUCTS(letter, T)                                                                                                      \
  __BLAS cublas##letter##gemmStridedBatched(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,   \
                                            int k, const T *alpha, const T *a, int lda, long long a_batch, const T *b, int ldb,    \
                                            long long b_batch, const T *beta, T *c, int ldc, long long c_batch, int batches) {     \
    int type = __blas::type_of(a);                                                                                                 \
    return __blas::gemm(#letter "GEMM", handle, op_a, op_b, m, n, k, __blas::scalar(alpha), a, type, lda, a_batch, b, type, ldb,   \
                        b_batch, __blas::scalar(beta), c, type, ldc, c_batch, batches);                                            \
  }                                                                                                                                \
  __BLAS cublas##letter##gemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,          \
                              const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc) {            \
    return cublas##letter##gemmStridedBatched(handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);       \
  }
#define __ROUTINES(letter, T)                                                                                                      \
  __PRODUCTS(letter, T)                                                                                                            \
  __BLAS cublas##letter##axpy(cublasHandle_t handle, int n, const T *alpha, const T *x, int step_x, T *y, int step_y) {            \
    return __blas::axpby(handle, n, __blas::scalar(alpha), x, step_x, 1, y, step_y);                                               \
  }                                                                                                                                \
  __BLAS cublas##letter##copy(cublasHandle_t handle, int n, const T *x, int step_x, T *y, int step_y) {                            \
    return __blas::axpby(handle, n, 1, x, step_x, 0, y, step_y);                                                                   \
  }                                                                                                                                \
  __BLAS cublas##letter##scal(cublasHandle_t handle, int n, const T *alpha, T *x, int step) {                                      \
    return __blas::axpby(handle, n, __blas::scalar(alpha), (const T *)x, step, 0, x, step);                                        \
  }                                                                                                                                \
  __BLAS cublas##letter##dot(cublasHandle_t handle, int n, const T *x, int step_x, const T *y, int step_y, T *result) {            \
    return __blas::dot(handle, n, x, step_x, y, step_y, result, false);                                                            \
  }                                                                                                                                \
  __BLAS cublas##letter##nrm2(cublasHandle_t handle, int n, const T *x, int step, T *result) {                                     \
    return __blas::dot(handle, n, x, step, x, step, result, true);                                                                 \
  }                                                                                                                                \
  __BLAS cublas##letter##gemv(cublasHandle_t handle, cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda,      \
                              const T *x, int step_x, const T *beta, T *y, int step_y) {                                           \
    if (lda < max(1, m)) return CUBLAS_STATUS_INVALID_VALUE;                                                                        \
    int rows = op == CUBLAS_OP_N ? m : n, depth = op == CUBLAS_OP_N ? n : m;                                                       \
    return __blas::product(handle, rows, 1, depth, 1, __blas::scalar(alpha), __blas::matrix(a, __blas::type_of(a), op, lda),       \
                           __blas::column(x, depth, step_x), __blas::scalar(beta), __blas::column(y, rows, step_y));               \
  }                                                                                                                                \
  __BLAS cublas##letter##geam(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T *alpha, \
                              const T *a, int lda, const T *beta, const T *b, int ldb, T *c, int ldc) {                            \
    int type = __blas::type_of(a);                                                                                                 \
    double of_a = __blas::scalar(alpha), of_b = __blas::scalar(beta);                                                              \
    __blas::Matrix sum = __blas::matrix(c, type, CUBLAS_OP_N, ldc), none = __blas::identity();                                     \
    if (of_b == 0 || b == c) return __blas::product(handle, m, n, 1, 1, of_a, __blas::matrix(a, type, op_a, lda), none, of_b, sum); \
    if (of_a != 0 && a != c) __blas::product(handle, m, n, 1, 1, 1, __blas::matrix(a, type, op_a, lda), none, 0, sum);             \
    return __blas::product(handle, m, n, 1, 1, of_b, __blas::matrix(b, type, op_b, ldb), none, of_a, sum);                         \
  }                                                                                                                                \
  __LACKING(letter##asum) __LACKING(letter##swap) __LACKING(letter##rot) __LACKING(letter##ger) __LACKING(letter##symm)            \
  __LACKING(letter##syrk) __LACKING(letter##trsm) __LACKING(letter##trsv) __LACKING(letter##gemmBatched) __LACKING(letter##getrfBatched)
#define __LACKING(name) __unsupported__("This cuBLAS call") void cublas##name(...);
__ROUTINES(S, float)
__ROUTINES(D, double)
__PRODUCTS(H, __half)
__LACKING(Isamax) __LACKING(Isamin) __LACKING(Idamax) __LACKING(Idamin) __LACKING(Cgemm) __LACKING(Zgemm)
__LACKING(SgemmEx) __LACKING(GemmStridedBatchedEx) __LACKING(SetVectorAsync) __LACKING(GetVectorAsync)
__LACKING(SetMatrixAsync) __LACKING(GetMatrixAsync)
__unsupported__("cuBLAS on integers") extern int CUDA_R_8I;
__unsupported__("cuBLAS on integers") extern int CUDA_R_32I;

// `compute` is a cublasComputeType_t, or in older programs a cudaDataType. It is the type of alpha and beta.
__BLAS cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void *alpha,
                    const void *a, cudaDataType a_type, int lda, const void *b, cudaDataType b_type, int ldb, const void *beta,
                    void *c, cudaDataType c_type, int ldc, int compute, cublasGemmAlgo_t) {
  auto value = [compute](const void *pointer) -> double {
    if (compute == CUBLAS_COMPUTE_16F || compute == CUDA_R_16F) return __blas::scalar((const __half *)pointer);
    if (compute == CUBLAS_COMPUTE_64F || compute == CUDA_R_64F) return __blas::scalar((const double *)pointer);
    return __blas::scalar((const float *)pointer);
  };
  return __blas::gemm("GEMM_EX", handle, op_a, op_b, m, n, k, value(alpha), a, a_type, lda, 0, b, b_type, ldb, 0, value(beta), c, c_type, ldc, 0, 1);
}
#undef __LACKING
#undef __ROUTINES
#undef __PRODUCTS
#undef __TRANSFERS
#undef __BLAS
