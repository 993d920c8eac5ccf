// What half and bfloat16 have in common. Each operation is done in a float and rounded once more.
#pragma once

#define __SHORT_OPERATOR(T, PAIR, op, name)                                          \
  T operator op(T x, T y) { return T((float)x op (float)y); }                        \
  PAIR operator op(PAIR x, PAIR y) { return PAIR(x.x op y.x, x.y op y.y); }          \
  T &operator op##=(T &x, T y) { return x = x op y; }                                \
  PAIR &operator op##=(PAIR &x, PAIR y) { return x = x op y; }                       \
  T __h##name(T x, T y) { return x op y; }                                           \
  PAIR __h##name##2(PAIR x, PAIR y) { return x op y; }
#define __SHORT_COMPARISON(T, op, name)                       \
  bool operator op(T x, T y) { return (float)x op (float)y; } \
  bool __h##name(T x, T y) { return x op y; }
#define __SHORT_FUNCTION(T, PAIR, name)                  \
  __device__ T h##name(T x) { return T(name##f((float)x)); } \
  __device__ PAIR h2##name(PAIR x) { return PAIR(h##name(x.x), h##name(x.y)); }

// `word` is the type's name within the names of its functions.
#define __SHORT_FLOAT(T, PAIR, word)                                                          \
  __native__ unsigned short __##word##_bits(double value);                                    \
  __native__ float __##word##_value(unsigned short bits);                                     \
  struct T {                                                                                  \
    unsigned short __bits;                                                                    \
    T() = default;                                                                            \
    T(float value) : __bits(__##word##_bits(value)) {}                                        \
    T(double value) : __bits(__##word##_bits(value)) {}                                       \
    T(int value) : __bits(__##word##_bits(value)) {}                                          \
    T(unsigned value) : __bits(__##word##_bits(value)) {}                                     \
    T(long value) : __bits(__##word##_bits(value)) {}                                         \
    T(unsigned long value) : __bits(__##word##_bits(value)) {}                                \
    operator float() const { return __##word##_value(__bits); }                               \
  };                                                                                          \
  struct __align__(4) PAIR {                                                                  \
    T x, y;                                                                                   \
    PAIR() = default;                                                                         \
    PAIR(T low, T high) : x(low), y(high) {}                                                  \
  };                                                                                          \
  T __float2##word(float x) { return T(x); }                                                  \
  T __float2##word##_rn(float x) { return T(x); }                                             \
  T __double2##word(double x) { return T(x); }                                                \
  T __int2##word##_rn(int x) { return T(x); }                                                 \
  float __##word##2float(T x) { return x; }                                                   \
  int __##word##2int_rn(T x) { return (int)rintf(x); }                                        \
  int __##word##2int_rz(T x) { return (int)(float)x; }                                        \
  unsigned short __##word##_as_ushort(T x) { return x.__bits; }                               \
  short __##word##_as_short(T x) { return (short)x.__bits; }                                  \
  T __ushort_as_##word(unsigned short bits) { T x; x.__bits = bits; return x; }               \
  T __short_as_##word(short bits) { return __ushort_as_##word(bits); }                        \
  PAIR make_##word##2(T x, T y) { return PAIR(x, y); }                                        \
  PAIR __halves2##word##2(T x, T y) { return PAIR(x, y); }                                    \
  PAIR __##word##2##word##2(T x) { return PAIR(x, x); }                                       \
  PAIR __float2##word##2_rn(float x) { return PAIR(T(x), T(x)); }                             \
  PAIR __floats2##word##2_rn(float x, float y) { return PAIR(T(x), T(y)); }                   \
  PAIR __float22##word##2_rn(float2 both) { return PAIR(T(both.x), T(both.y)); }              \
  float2 __##word##22float2(PAIR both) { return make_float2(both.x, both.y); }                \
  T __low2##word(PAIR both) { return both.x; }                                                \
  T __high2##word(PAIR both) { return both.y; }                                               \
  float __low2float(PAIR both) { return both.x; }                                             \
  float __high2float(PAIR both) { return both.y; }                                            \
  __SHORT_OPERATOR(T, PAIR, +, add) __SHORT_OPERATOR(T, PAIR, -, sub)                         \
  __SHORT_OPERATOR(T, PAIR, *, mul) __SHORT_OPERATOR(T, PAIR, /, div)                         \
  __SHORT_COMPARISON(T, ==, eq) __SHORT_COMPARISON(T, !=, ne) __SHORT_COMPARISON(T, <, lt)    \
  __SHORT_COMPARISON(T, <=, le) __SHORT_COMPARISON(T, >, gt) __SHORT_COMPARISON(T, >=, ge)    \
  __SHORT_FUNCTION(T, PAIR, sqrt) __SHORT_FUNCTION(T, PAIR, rsqrt) __SHORT_FUNCTION(T, PAIR, exp) \
  __SHORT_FUNCTION(T, PAIR, exp2) __SHORT_FUNCTION(T, PAIR, log) __SHORT_FUNCTION(T, PAIR, log2) \
  __SHORT_FUNCTION(T, PAIR, sin) __SHORT_FUNCTION(T, PAIR, cos) __SHORT_FUNCTION(T, PAIR, tanh) \
  __SHORT_FUNCTION(T, PAIR, floor) __SHORT_FUNCTION(T, PAIR, ceil) __SHORT_FUNCTION(T, PAIR, rint) \
  T operator-(T x) { return __ushort_as_##word(x.__bits ^ 0x8000); }                          \
  PAIR operator-(PAIR x) { return PAIR(-x.x, -x.y); }                                         \
  T __hneg(T x) { return -x; }                                                                \
  PAIR __hneg2(PAIR x) { return -x; }                                                         \
  PAIR __h2div(PAIR x, PAIR y) { return x / y; }                                              \
  T __habs(T x) { return __ushort_as_##word(x.__bits & 0x7fff); }                             \
  PAIR __habs2(PAIR x) { return PAIR(__habs(x.x), __habs(x.y)); }                             \
  T __hmax(T x, T y) { return T(fmaxf(x, y)); }                                               \
  T __hmin(T x, T y) { return T(fminf(x, y)); }                                               \
  PAIR __hmax2(PAIR x, PAIR y) { return PAIR(__hmax(x.x, y.x), __hmax(x.y, y.y)); }           \
  PAIR __hmin2(PAIR x, PAIR y) { return PAIR(__hmin(x.x, y.x), __hmin(x.y, y.y)); }           \
  bool __hisnan(T x) { return x != x; }                                                       \
  int __hisinf(T x) { return isinf((float)x) ? ((float)x < 0 ? -1 : 1) : 0; }                 \
  __device__ T hrcp(T x) { return T(1.0f / (float)x); }                                       \
  __device__ T __hfma(T x, T y, T z) { return T(fma((double)(float)x, (double)(float)y, (double)(float)z)); } \
  __device__ PAIR __hfma2(PAIR x, PAIR y, PAIR z) { return PAIR(__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)); } \
  __SHORT_SHUFFLE(T, PAIR, word, __shfl_sync) __SHORT_SHUFFLE(T, PAIR, word, __shfl_xor_sync) \
  __SHORT_SHUFFLE(T, PAIR, word, __shfl_up_sync) __SHORT_SHUFFLE(T, PAIR, word, __shfl_down_sync) \
  __device__ T atomicAdd(T *address, T value) {                                               \
    unsigned short seen = atomicCAS(&address->__bits, (unsigned short)0, (unsigned short)0), expected; \
    do {                                                                                      \
      expected = seen;                                                                        \
      seen = atomicCAS(&address->__bits, expected, (__ushort_as_##word(expected) + value).__bits); \
    } while (seen != expected);                                                               \
    return __ushort_as_##word(seen);                                                          \
  }                                                                                           \
  __device__ PAIR atomicAdd(PAIR *address, PAIR value) { return PAIR(atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)); }

#define __SHORT_SHUFFLE(T, PAIR, word, name)                                  \
  __device__ T name(unsigned mask, T value, int lane, int width = 32) {       \
    return __ushort_as_##word((unsigned short)name(mask, (unsigned)value.__bits, lane, width)); \
  }                                                                           \
  __device__ PAIR name(unsigned mask, PAIR value, int lane, int width = 32) { \
    return PAIR(name(mask, value.x, lane, width), name(mask, value.y, lane, width)); \
  }
