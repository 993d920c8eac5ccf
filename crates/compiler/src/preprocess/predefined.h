#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __cplusplus 201703L
#define __STDC__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __linux__ 1
#define __linux 1
#define __unix__ 1
#define __x86_64__ 1
#define __LP64__ 1
#define __BLOCKWAVE__ 1
#define __DATE__ "Jan  1 2025"
#define __TIME__ "00:00:00"
#define __FUNCTION__ __func__
#define __forceinline__ inline
#define __inline__ inline
#define __inline inline
#define __noinline__
#define __extension__
#define __grid_constant__
#define __restrict __restrict__
#define __asm__ asm
#define __volatile__ volatile
#define __alignof__ alignof
#define __alignof alignof
#define __typeof __typeof__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_expect(value, likely) (value)
#define _Pragma(text)
#define and &&
#define or ||
#define not !
#define xor ^
#define bitand &
#define bitor |
#define not_eq !=
