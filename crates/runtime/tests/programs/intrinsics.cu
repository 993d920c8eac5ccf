// Intrinsics, short floats, cooperative groups and printf in kernels.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__global__ void scalars(unsigned x, float f) {
  printf("%d %d %d %x %x %d %x %d\n", __popc(x), __clz(x), __ffs(x), __brev(x), __umulhi(x, x), __mul24(-3, 5), __byte_perm(x, 0xaabbccdd, 0x7150), __dp4a((int)x, -1, 3));
  printf("%d %d %d %x %g %g %g\n", __float2int_rn(f), __float2int_ru(f), __float2int_rd(-f), __float_as_uint(f), __saturatef(f), rsqrtf(4 * f * f), sinpif(f));
  half h = __float2half(f / 3), sum = __hfma(h, h, half(1.0f));
  half2 pair = __hmul2(__floats2half2_rn(f, 0.1f), __half2half2(h));
  __nv_bfloat16 b = __float2bfloat16(f / 3);
  printf("%x %.3f %f %f %f %d\n", __half_as_ushort(h), __half2float(sum), __low2float(pair), __high2float(pair), __bfloat162float(b + b), h < sum);
  printf("%s %5.1e %c %lu %lld %% %5s|\n", "text", f, 'c', sizeof(int), -1ll, "ab");
}

__global__ void groups(half *halves) {
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int rank = block.thread_rank();
  int sum = cg::reduce(tile, rank, cg::plus<int>()), before = cg::exclusive_scan(tile, rank), next = tile.shfl_down(rank, 1);
  unsigned odd = tile.ballot(rank & 1), largest = __reduce_max_sync(~0u, rank ^ 5);
  atomicAdd(halves, __float2half(0.5f));
  if (rank == 43) printf("%d %d %d %x %u %u %u\n", sum, before, next, odd, largest, tile.meta_group_rank(), tile.thread_rank());
  block.sync();
  if (rank % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    int second = active.shfl(rank, 1);
    if (rank == 9) printf("%u %u %d %g\n", active.size(), active.thread_rank(), second, __half2float(*halves));
  }
}

__global__ void rotate(int *values) {
  cg::grid_group grid = cg::this_grid();
  int rank = grid.thread_rank(), value = rank;
  for (int round = 0; round < 3; round++) {
    values[rank] = value;
    grid.sync();
    value = values[(rank + 100) % grid.size()];
    grid.sync();
  }
  if (rank == 0) printf("%d\n", value);
}

int main() {
  int *values;
  cudaMalloc(&values, 256 * sizeof(int));
  cudaMemset(values, 0, 4);
  scalars<<<1, 1>>>(0x00f0a018, 2.5f);
  groups<<<1, 64>>>((half *)values);
  void *arguments[] = {&values};
  cudaLaunchCooperativeKernel((void *)rotate, 4, 64, arguments);
  puts("the host comes first");
  return cudaDeviceSynchronize();
}
