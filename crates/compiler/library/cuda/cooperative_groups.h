// Cooperative groups: the grid, the block, tiles of a warp, and the lanes that are active.
#pragma once

// How many blocks have come to the grid's barrier, and how often it has opened.
__device__ unsigned __grid_arrivals, __grid_openings;

namespace cooperative_groups {

// A block, or else the lanes of a warp that are in the mask.
struct thread_group {
  unsigned __mask, __size, __rank;
  __device__ thread_group(unsigned mask, unsigned size, unsigned rank) : __mask(mask), __size(size), __rank(rank) {}
  __device__ unsigned size() const { return __size; }
  __device__ unsigned num_threads() const { return __size; }
  __device__ unsigned thread_rank() const { return __rank; }
  __device__ void sync() const {
    if (__mask) __syncwarp(__mask);
    else __syncthreads();
  }
};

__device__ unsigned __rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ unsigned __threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned __tile_mask(unsigned size) { return 0xffffffffu >> (32 - size) << (__lane_id() & ~(size - 1)); }

struct thread_block : thread_group {
  __device__ thread_block() : thread_group(0, __threads_in_block(), __rank_in_block()) {}
  __device__ void sync() const { __syncthreads(); }
  __device__ dim3 group_index() const { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ dim3 thread_index() const { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ dim3 group_dim() const { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ dim3 dim_threads() const { return group_dim(); }
};
__device__ thread_block this_thread_block() { return thread_block(); }

template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {
  static_assert(Size <= 32, "Blockwave's tiles have at most 32 threads.");
  unsigned __tile, __tiles;
  __device__ explicit thread_block_tile(const thread_group &parent)
      : thread_group(__tile_mask(Size), Size, parent.__rank % Size), __tile(parent.__rank / Size), __tiles((parent.__size + Size - 1) / Size) {}
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned meta_group_rank() const { return __tile; }
  __device__ unsigned meta_group_size() const { return __tiles; }
  __device__ void sync() const { __syncwarp(__mask); }
  template <class T> __device__ T shfl(T value, int rank) const { return __shfl_sync(__mask, value, rank, Size); }
  template <class T> __device__ T shfl_up(T value, unsigned by) const { return __shfl_up_sync(__mask, value, by, Size); }
  template <class T> __device__ T shfl_down(T value, unsigned by) const { return __shfl_down_sync(__mask, value, by, Size); }
  template <class T> __device__ T shfl_xor(T value, unsigned bits) const { return __shfl_xor_sync(__mask, value, bits, Size); }
  __device__ int any(int predicate) const { return __any_sync(__mask, predicate); }
  __device__ int all(int predicate) const { return __all_sync(__mask, predicate); }
  __device__ unsigned ballot(int predicate) const { return (__ballot_sync(__mask, predicate) & __mask) >> (__lane_id() - __rank); }
  template <class T> __device__ unsigned match_any(T value) const { return (__match_any_sync(__mask, value) & __mask) >> (__lane_id() - __rank); }
};
template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(const thread_group &parent) { return thread_block_tile<Size>(parent); }
__device__ thread_group tiled_partition(const thread_group &parent, unsigned size) { return thread_group(__tile_mask(size), size, parent.__rank % size); }
__device__ thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }

struct coalesced_group : thread_group {
  __device__ explicit coalesced_group(unsigned mask) : thread_group(mask, __popc(mask), __popc(mask & ((1u << __lane_id()) - 1))) {}
  __device__ void sync() const { __syncwarp(__mask); }
  __device__ unsigned meta_group_rank() const { return 0; }
  __device__ unsigned meta_group_size() const { return 1; }
  template <class T> __device__ T shfl(T value, unsigned rank) const {
    unsigned rest = __mask;
    for (rank %= __size; rank > 0; rank--) rest &= rest - 1;
    return __shfl_sync(__mask, value, __ffs(rest) - 1);
  }
  template <class T> __device__ T shfl_up(T value, unsigned by) const { return shfl(value, __rank >= by ? __rank - by : __rank); }
  template <class T> __device__ T shfl_down(T value, unsigned by) const { return shfl(value, __rank + by < __size ? __rank + by : __rank); }
  __device__ int any(int predicate) const { return __any_sync(__mask, predicate); }
  __device__ int all(int predicate) const { return __all_sync(__mask, predicate); }
  __device__ unsigned ballot(int predicate) const { return __reduce_or_sync(__mask, predicate ? 1u << __rank : 0u); }
};
__device__ coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <class Label> __device__ coalesced_group labeled_partition(const thread_group &parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask, label) & parent.__mask);
}
__device__ coalesced_group binary_partition(const thread_group &parent, bool predicate) { return labeled_partition(parent, (int)predicate); }

struct grid_group {
  __device__ bool is_valid() const { return true; }
  __device__ unsigned long long num_blocks() const { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  __device__ unsigned long long block_rank() const { return blockIdx.x + gridDim.x * (blockIdx.y + (unsigned long long)gridDim.y * blockIdx.z); }
  __device__ unsigned long long num_threads() const { return num_blocks() * __threads_in_block(); }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ unsigned long long thread_rank() const { return block_rank() * __threads_in_block() + __rank_in_block(); }
  __device__ dim3 block_index() const { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ dim3 dim_blocks() const { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ dim3 group_dim() const { return dim_blocks(); }
  // Each block's first thread counts its block in, and the last to come lets the others go on.
  __device__ void sync() const {
    __syncthreads();
    if (__rank_in_block() == 0) {
      unsigned openings = *(volatile unsigned *)&__grid_openings, others = (unsigned)num_blocks() - 1;
      __threadfence();
      if (atomicInc(&__grid_arrivals, others) == others) atomicAdd(&__grid_openings, 1u);
      while (*(volatile unsigned *)&__grid_openings == openings) {
      }
    }
    __syncthreads();
    __threadfence();
  }
};
__device__ grid_group this_grid() { return grid_group(); }

template <class Group> __device__ void sync(const Group &group) { group.sync(); }

template <class T> struct plus { __device__ T operator()(T x, T y) const { return x + y; } };
template <class T> struct less { __device__ T operator()(T x, T y) const { return y < x ? y : x; } };
template <class T> struct greater { __device__ T operator()(T x, T y) const { return x < y ? y : x; } };
template <class T> struct bit_and { __device__ T operator()(T x, T y) const { return x & y; } };
template <class T> struct bit_or { __device__ T operator()(T x, T y) const { return x | y; } };
template <class T> struct bit_xor { __device__ T operator()(T x, T y) const { return x ^ y; } };

template <class Group, class T, class Combine> __device__ T inclusive_scan(const Group &group, T value, Combine combine) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    T earlier = group.shfl_up(value, by);
    if (group.thread_rank() >= by) value = combine(value, earlier);
  }
  return value;
}
template <class Group, class T, class Combine> __device__ T exclusive_scan(const Group &group, T value, Combine combine) {
  T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? before : T();
}
template <class Group, class T> __device__ T inclusive_scan(const Group &group, T value) { return inclusive_scan(group, value, plus<T>()); }
template <class Group, class T> __device__ T exclusive_scan(const Group &group, T value) { return exclusive_scan(group, value, plus<T>()); }
template <unsigned Size, class Parent, class T, class Combine> __device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Combine combine) {
  for (unsigned bits = Size / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
  return value;
}
template <class T, class Combine> __device__ T reduce(const coalesced_group &group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

__unsupported__("Thread block clusters") struct cluster_group;
__unsupported__("Thread block clusters") void this_cluster(...);
__unsupported__("Asynchronous copies in a kernel") void memcpy_async(...);

}  // namespace cooperative_groups
