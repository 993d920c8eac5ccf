// How threads work together: barriers, shuffles, votes and atomics.
#pragma once

__device__ __native__ void __syncthreads();
__device__ __native__ int __syncthreads_count(int predicate);
__device__ __native__ int __syncthreads_and(int predicate);
__device__ __native__ int __syncthreads_or(int predicate);
__device__ __native__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ __native__ void __threadfence();
__device__ void __threadfence_block() { __threadfence(); }
__device__ void __threadfence_system() { __threadfence(); }

__device__ __native__ unsigned __sm_id();
__device__ __native__ unsigned __sm_count();
__device__ __native__ unsigned __lane_id();
__device__ __native__ unsigned __warp_id();
__device__ __native__ unsigned long long __global_timer();
__device__ __native__ void __trap();
__device__ __native__ void __nanosleep(unsigned);

__device__ __native__ unsigned __activemask();
__device__ __native__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ __native__ int __all_sync(unsigned mask, int predicate);
__device__ __native__ int __any_sync(unsigned mask, int predicate);
template <class T> __device__ __native__ unsigned __match_any_sync(unsigned mask, T value);
__device__ int __uni_sync(unsigned mask, int predicate) { return __all_sync(mask, predicate) | !__any_sync(mask, predicate); }
template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *is_same) {
  *is_same = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
  return *is_same ? mask : 0;
}
__device__ unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
__device__ int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__device__ int __any(int predicate) { return __any_sync(__activemask(), predicate); }

// Each shuffle also has its old name, without a mask.
#define __SHUFFLE(name, intrinsic)                                                                \
  template <class T> __device__ __native__ T intrinsic(unsigned mask, T value, int lane, int width); \
  template <class T> __device__ T name##_sync(unsigned mask, T value, int lane, int width = 32) { \
    return intrinsic(mask, value, lane, width);                                                   \
  }                                                                                               \
  template <class T> __device__ T name(T value, int lane, int width = 32) { return name##_sync(__activemask(), value, lane, width); }
__SHUFFLE(__shfl, __shuffle_index)
__SHUFFLE(__shfl_up, __shuffle_up)
__SHUFFLE(__shfl_down, __shuffle_down)
__SHUFFLE(__shfl_xor, __shuffle_xor)
#undef __SHUFFLE

#define __REDUCTION(name, combined)                                            \
  template <class T> __device__ T name(unsigned mask, T value) {               \
    unsigned rest = __ballot_sync(mask, 1);                                    \
    T all = __shfl_sync(mask, value, __ffs(rest) - 1);                         \
    while ((rest &= rest - 1) != 0) {                                          \
      T next = __shfl_sync(mask, value, __ffs(rest) - 1);                      \
      all = combined;                                                          \
    }                                                                          \
    return all;                                                                \
  }
__REDUCTION(__reduce_add_sync, all + next)
__REDUCTION(__reduce_min_sync, min(all, next))
__REDUCTION(__reduce_max_sync, max(all, next))
__REDUCTION(__reduce_and_sync, all & next)
__REDUCTION(__reduce_or_sync, all | next)
__REDUCTION(__reduce_xor_sync, all ^ next)
#undef __REDUCTION

#define __ATOMIC_FOR(T, name, intrinsic) __device__ T name(T *address, T value) { return intrinsic(address, value); }
#define __SCOPED(name)                                                                                     \
  template <class T, class V> __device__ T name##_block(T *address, V value) { return name(address, (T)value); } \
  template <class T, class V> __device__ T name##_system(T *address, V value) { return name(address, (T)value); }
#define __ATOMIC(name, intrinsic)                                        \
  template <class T> __device__ __native__ T intrinsic(T *address, T value); \
  __ATOMIC_FOR(unsigned, name, intrinsic) __SCOPED(name)
#define __INTEGER_ATOMIC(name, intrinsic) \
  __ATOMIC(name, intrinsic) __ATOMIC_FOR(int, name, intrinsic) __ATOMIC_FOR(unsigned long long, name, intrinsic)
__INTEGER_ATOMIC(atomicAdd, __atomic_add)
__ATOMIC_FOR(float, atomicAdd, __atomic_add)
__ATOMIC_FOR(double, atomicAdd, __atomic_add)
__INTEGER_ATOMIC(atomicExch, __atomic_exchange)
__ATOMIC_FOR(float, atomicExch, __atomic_exchange)
__INTEGER_ATOMIC(atomicMin, __atomic_min)
__ATOMIC_FOR(long long, atomicMin, __atomic_min)
__INTEGER_ATOMIC(atomicMax, __atomic_max)
__ATOMIC_FOR(long long, atomicMax, __atomic_max)
__INTEGER_ATOMIC(atomicAnd, __atomic_and)
__ATOMIC_FOR(long long, atomicAnd, __atomic_and)
__INTEGER_ATOMIC(atomicOr, __atomic_or)
__ATOMIC_FOR(long long, atomicOr, __atomic_or)
__INTEGER_ATOMIC(atomicXor, __atomic_xor)
__ATOMIC_FOR(long long, atomicXor, __atomic_xor)
__ATOMIC(atomicInc, __atomic_increment)
__ATOMIC(atomicDec, __atomic_decrement)
__device__ int atomicSub(int *address, int value) { return __atomic_add(address, -value); }
__device__ unsigned atomicSub(unsigned *address, unsigned value) { return __atomic_add(address, 0u - value); }
__SCOPED(atomicSub)
#undef __INTEGER_ATOMIC
#undef __ATOMIC
#undef __SCOPED
#undef __ATOMIC_FOR

template <class T> __device__ __native__ T __atomic_swap_if(T *address, T expected, T value);
#define __SWAP_FOR(T) __device__ T atomicCAS(T *address, T expected, T value) { return __atomic_swap_if(address, expected, value); }
__SWAP_FOR(int) __SWAP_FOR(unsigned) __SWAP_FOR(unsigned long long) __SWAP_FOR(unsigned short)
#undef __SWAP_FOR
template <class T, class U, class V> __device__ T atomicCAS_block(T *address, U expected, V value) { return atomicCAS(address, (T)expected, (T)value); }
template <class T, class U, class V> __device__ T atomicCAS_system(T *address, U expected, V value) { return atomicCAS(address, (T)expected, (T)value); }
