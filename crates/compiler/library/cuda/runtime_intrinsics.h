// The intrinsics for bits, conversions, fast maths and caches, and GCC's for the host.
#pragma once

__native__ int __popcll(unsigned long long x);
__native__ int __clzll(long long x);
__native__ int __ffsll(long long x);
__native__ unsigned long long __brevll(unsigned long long x);
__native__ unsigned long long __umul64hi(unsigned long long x, unsigned long long y);
__native__ long long __mul64hi(long long x, long long y);
__device__ int __popc(unsigned x) { return __popcll(x); }
__device__ int __clz(int x) { return __clzll((unsigned)x) - 32; }
__device__ int __ffs(int x) { return __ffsll(x); }
__device__ unsigned __brev(unsigned x) { return (unsigned)(__brevll(x) >> 32); }
__device__ int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
__device__ unsigned __umulhi(unsigned x, unsigned y) { return (unsigned)((unsigned long long)x * y >> 32); }
__device__ int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
__device__ unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__device__ unsigned __sad(int x, int y, unsigned sum) { return (unsigned)max(x, y) - (unsigned)min(x, y) + sum; }
__device__ unsigned __usad(unsigned x, unsigned y, unsigned sum) { return max(x, y) - min(x, y) + sum; }
__device__ int __hadd(int x, int y) { return (int)(((long long)x + y) >> 1); }
__device__ int __rhadd(int x, int y) { return (int)(((long long)x + y + 1) >> 1); }
__device__ unsigned long long __joined(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }
__device__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return (unsigned)(__joined(low, high) << (by & 31) >> 32); }
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return (unsigned)(__joined(low, high) >> (by & 31)); }
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (unsigned)(__joined(low, high) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
  return result;
}
__device__ int __dp4a(int x, int y, int sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (signed char)(x >> shift) * (signed char)(y >> shift);
  return sum;
}
__device__ unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (x >> shift & 255) * (y >> shift & 255);
  return sum;
}

int __builtin_popcount(unsigned x) { return __popcll(x); }
int __builtin_popcountl(unsigned long x) { return __popcll(x); }
int __builtin_popcountll(unsigned long long x) { return __popcll(x); }
int __builtin_clz(unsigned x) { return __clzll(x) - 32; }
int __builtin_clzl(unsigned long x) { return __clzll(x); }
int __builtin_clzll(unsigned long long x) { return __clzll(x); }
int __builtin_ctz(unsigned x) { return __ffsll(x) - 1; }
int __builtin_ctzl(unsigned long x) { return __ffsll(x) - 1; }
int __builtin_ctzll(unsigned long long x) { return __ffsll(x) - 1; }
int __builtin_ffs(int x) { return __ffsll(x); }
unsigned __builtin_bswap32(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
void __builtin_assume(bool) {}
void __builtin_unreachable() {}

__device__ int __float_as_int(float x) { return __bit_cast<int>(x); }
__device__ unsigned __float_as_uint(float x) { return __bit_cast<unsigned>(x); }
__device__ float __int_as_float(int x) { return __bit_cast<float>(x); }
__device__ float __uint_as_float(unsigned x) { return __bit_cast<float>(x); }
__device__ long long __double_as_longlong(double x) { return __bit_cast<long long>(x); }
__device__ double __longlong_as_double(long long x) { return __bit_cast<double>(x); }
__device__ int __double2loint(double x) { return (int)__double_as_longlong(x); }
__device__ int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__device__ double __hiloint2double(int high, int low) { return __bit_cast<double>(__joined(low, high)); }

#define __TO_INTEGER(From, name, To)                                 \
  __device__ To __##From##2##name##_rn(From x) { return (To)rint(x); } \
  __device__ To __##From##2##name##_rz(From x) { return (To)x; }       \
  __device__ To __##From##2##name##_ru(From x) { return (To)ceil(x); } \
  __device__ To __##From##2##name##_rd(From x) { return (To)floor(x); } \
  __device__ From __##name##2##From##_rn(To x) { return (From)x; }
__TO_INTEGER(float, int, int) __TO_INTEGER(float, uint, unsigned) __TO_INTEGER(float, ll, long long)
__TO_INTEGER(double, int, int) __TO_INTEGER(double, uint, unsigned) __TO_INTEGER(double, ll, long long)
#undef __TO_INTEGER
__device__ float __ull2float_rn(unsigned long long x) { return (float)x; }
__device__ double __ull2double_rn(unsigned long long x) { return (double)x; }
__device__ float __double2float_rn(double x) { return (float)x; }

__native__ float __fadd_rn(float x, float y);
__native__ float __fmul_rn(float x, float y);
__native__ double __dadd_rn(double x, double y);
__native__ double __dmul_rn(double x, double y);
__device__ float __fsub_rn(float x, float y) { return __fadd_rn(x, -y); }
__device__ float __fdiv_rn(float x, float y) { return x / y; }
__device__ float __frcp_rn(float x) { return 1.0f / x; }
__device__ float __fsqrt_rn(float x) { return sqrtf(x); }
__device__ float __frsqrt_rn(float x) { return (float)rsqrt((double)x); }
__device__ float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
__device__ double __dsub_rn(double x, double y) { return __dadd_rn(x, -y); }
__device__ double __ddiv_rn(double x, double y) { return x / y; }
__device__ double __drcp_rn(double x) { return 1.0 / x; }
__device__ double __dsqrt_rn(double x) { return sqrt(x); }
__device__ double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

__native__ __device__ float __fdividef(float x, float y);
__native__ __device__ float __powf(float x, float y);
__native__ __device__ float __expf(float x);
__native__ __device__ float __exp10f(float x);
__native__ __device__ float __logf(float x);
__native__ __device__ float __log2f(float x);
__native__ __device__ float __log10f(float x);
__native__ __device__ float __sinf(float x);
__native__ __device__ float __cosf(float x);
__native__ __device__ float __tanf(float x);
__native__ __device__ float __tanhf(float x);
__device__ void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__device__ float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

template <class T> __device__ T __ldg(const T *address) { return *address; }
template <class T> __device__ T __ldca(const T *address) { return *address; }
template <class T> __device__ T __ldcg(const T *address) { return *address; }
template <class T> __device__ T __ldcs(const T *address) { return *address; }
template <class T, class V> __device__ void __stcg(T *address, V value) { *address = value; }
template <class T, class V> __device__ void __stcs(T *address, V value) { *address = value; }
template <class T, class V> __device__ void __stwt(T *address, V value) { *address = value; }
