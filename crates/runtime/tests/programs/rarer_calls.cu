// Calls that few programs make. Each has a result that follows from its definition.
#include <assert.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <inttypes.h>
#include <math_constants.h>
#include <nvtx3/nvToolsExt.h>
#include <omp.h>
#include <pthread.h>
#include <sys/resource.h>

__global__ void lanes(unsigned *count) {
  int lane = threadIdx.x, is_same;
  assert(__half2float(__shfl_xor_sync(~0u, __int2half_rn(lane), 1)) == (lane ^ 1));
  assert(__shfl_down(lane, 1) == min(lane + 1, 31) && __ballot(lane < 2) == 3);
  assert(__match_all_sync(~0u, 5, &is_same) == ~0u && is_same);
  half h = 1.5f;
  h += __float2half(1);
  assert((float)hsqrt(h * h) == 2.5f && (float)-h == -2.5f && (float)__hmax(h, half(3)) == 3);
  assert(__bfloat162float(__hadd(__float2bfloat16(1), __float2bfloat16(2))) == 3);
  assert(cuCabsf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(0, 1))) == 5 && isinf(CUDART_INF_F));
  assert(__funnelshift_l(1u << 31, 1, 1) == 3 && __sad(2, 5, 1) == 4 && __hiloint2double(0x3ff00000, 0) == 1);
  atomicAdd_block(count, 2), atomicSub(count, 1u);
}

void *doubled(void *value) { return (void *)(2 * (long)value); }
void note(void *flag) { *(bool *)flag = true; }

int main() {
  unsigned *count;
  cudaMallocManaged(&count, 4), *count = 0;
  assert(!cudaMemPrefetchAsync(count, 4, 0) && !cudaMemAdvise(count, 4, cudaMemAdviseSetReadMostly, cudaCpuDeviceId));
  nvtxRangePush("lanes"), lanes<<<1, 32>>>(count), nvtxRangePop();
  bool was_called = false;
  assert(!cudaLaunchHostFunc(0, note, &was_called) && !cudaDeviceSynchronize() && was_called && *count == 32);

  int cube[2][2][2] = {1, 2, 3, 4, 5, 6, 7, 8}, last, grid, threads;
  cudaMemcpy3DParms copy = {0};
  copy.extent = make_cudaExtent(8, 2, 2), copy.srcPtr = make_cudaPitchedPtr(cube, 8, 2, 2), copy.kind = cudaMemcpyHostToDevice;
  assert(!cudaMalloc3D(&copy.dstPtr, copy.extent) && !cudaMemcpy3D(&copy));
  cudaMemcpy(&last, (char *)copy.dstPtr.ptr + 3 * copy.dstPtr.pitch + 4, 4, cudaMemcpyDefault);
  cudaPointerAttributes where;
  assert(last == 8 && !cudaPointerGetAttributes(&where, count) && where.type == cudaMemoryTypeManaged);
  assert(!cudaHostRegister(cube, sizeof cube, 0) && !cudaHostUnregister(cube));

  cudaFuncAttributes kernel;
  assert(!cudaFuncGetAttributes(&kernel, lanes) && kernel.maxThreadsPerBlock == 1024);
  cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &threads, lanes, [](int size) { return size * 96; });
  assert(threads == 512);

  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, doubled, (void *)21), pthread_join(thread, &result);
  rusage used;
  assert((long)result == 42 && omp_get_thread_num() == 0 && !getrusage(RUSAGE_SELF, &used));
  setenv("NAME", "7", 1);
  printf("%" PRId64, (int64_t)atoi(getenv("NAME")));
  return cudaDeviceReset();
}
