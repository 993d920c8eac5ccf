// math.h and cmath, with CUDA's additions that work on both sides.
#pragma once

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_PIf 3.14159265358979323846f
#define INFINITY (1.0f / 0.0f)
#define HUGE_VALF (1.0f / 0.0f)
#define HUGE_VAL (1.0 / 0.0)
#define MAXFLOAT 3.4028234663852886e38f
#define NAN (__bit_cast<float>(0x7fc00000u))

// A float stays a float, and all other arguments become doubles.
#define __OF_ONE(name)                       \
  __native__ double name(double x);          \
  __native__ float name##f(float x);         \
  float name(float x) { return name##f(x); } \
  template <class T> double name(T x) { return name((double)x); }
#define __OF_TWO(name)                                   \
  __native__ double name(double x, double y);            \
  __native__ float name##f(float x, float y);            \
  float name(float x, float y) { return name##f(x, y); } \
  template <class T, class U> double name(T x, U y) { return name((double)x, (double)y); }

__OF_ONE(fabs) __OF_ONE(floor) __OF_ONE(ceil) __OF_ONE(trunc) __OF_ONE(round) __OF_ONE(rint)
__OF_ONE(sqrt) __OF_ONE(cbrt) __OF_ONE(exp) __OF_ONE(exp2) __OF_ONE(exp10) __OF_ONE(expm1)
__OF_ONE(log) __OF_ONE(log2) __OF_ONE(log10) __OF_ONE(log1p)
__OF_ONE(sin) __OF_ONE(cos) __OF_ONE(tan) __OF_ONE(asin) __OF_ONE(acos) __OF_ONE(atan)
__OF_ONE(sinh) __OF_ONE(cosh) __OF_ONE(tanh) __OF_ONE(asinh) __OF_ONE(acosh) __OF_ONE(atanh)
__OF_ONE(erf) __OF_ONE(erfc) __OF_ONE(tgamma) __OF_ONE(lgamma)
__OF_TWO(fmin) __OF_TWO(fmax) __OF_TWO(copysign) __OF_TWO(fdim) __OF_TWO(nextafter)
__OF_TWO(pow) __OF_TWO(atan2) __OF_TWO(hypot) __OF_TWO(fmod) __OF_TWO(remainder)
#undef __OF_ONE
#undef __OF_TWO

__native__ float fmaf(float x, float y, float z);
__native__ double fma(double x, double y, double z);
float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class T, class U, class V> double fma(T x, U y, V z) { return fma((double)x, (double)y, (double)z); }

double fabsl(double x) { return fabs(x); }
double sqrtl(double x) { return sqrt(x); }
double expl(double x) { return exp(x); }
double logl(double x) { return log(x); }
double powl(double x, double y) { return pow(x, y); }

int abs(int x) { return x < 0 ? -x : x; }
long abs(long x) { return x < 0 ? -x : x; }
long long abs(long long x) { return x < 0 ? -x : x; }
float abs(float x) { return fabsf(x); }
double abs(double x) { return fabs(x); }
long labs(long x) { return abs(x); }
long long llabs(long long x) { return abs(x); }

template <class T> bool isnan(T x) { return x != x; }
template <class T> bool isinf(T x) { return fabs(x) == INFINITY; }
template <class T> bool isfinite(T x) { return fabs(x) < INFINITY; }
bool isnormal(float x) { return isfinite(x) && fabsf(x) >= FLT_MIN; }
bool isnormal(double x) { return isfinite(x) && fabs(x) >= DBL_MIN; }
template <class T> bool signbit(T x) { return __bit_cast<long long>((double)x) < 0; }
bool isnanf(float x) { return x != x; }
float nanf(const char *) { return NAN; }
double nan(const char *) { return NAN; }

template <class T> long lround(T x) { return (long)round(x); }
template <class T> long long llround(T x) { return (long long)round(x); }
template <class T> long lrint(T x) { return (long)rint(x); }
template <class T> long long llrint(T x) { return (long long)rint(x); }
long lroundf(float x) { return (long)roundf(x); }
long long llroundf(float x) { return (long long)roundf(x); }
long lrintf(float x) { return (long)rintf(x); }
long long llrintf(float x) { return (long long)rintf(x); }
float nearbyintf(float x) { return rintf(x); }
float nearbyint(float x) { return rintf(x); }
double nearbyint(double x) { return rint(x); }

__native__ double ldexp(double x, int exponent);
__native__ int ilogb(double x);
float ldexpf(float x, int exponent) { return (float)ldexp((double)x, exponent); }
float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
template <class T> double ldexp(T x, int exponent) { return ldexp((double)x, exponent); }
double scalbn(double x, int exponent) { return ldexp(x, exponent); }
float scalbnf(float x, int exponent) { return ldexpf(x, exponent); }
int ilogbf(float x) { return ilogb(x); }
double frexp(double x, int *exponent) {
  *exponent = x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
  return ldexp(x, -*exponent);
}
float frexpf(float x, int *exponent) { return (float)frexp((double)x, exponent); }
float frexp(float x, int *exponent) { return frexpf(x, exponent); }
double modf(double x, double *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0.0 : x - *whole, x);
}
float modff(float x, float *whole) {
  *whole = truncf(x);
  return copysignf(isinf(x) ? 0.0f : x - *whole, x);
}
float modf(float x, float *whole) { return modff(x, whole); }

__native__ float rsqrtf(float x);
float rsqrt(float x) { return rsqrtf(x); }
template <class T> double rsqrt(T x) { return 1.0 / sqrt((double)x); }
float rcbrtf(float x) { return 1.0f / cbrtf(x); }
double rcbrt(double x) { return 1.0 / cbrt(x); }
float fdividef(float x, float y) { return x / y; }
float normcdff(float x) { return 0.5f * erfcf(-x * (float)M_SQRT1_2); }
double normcdf(double x) { return 0.5 * erfc(-x * M_SQRT1_2); }
float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
float rnorm3df(float x, float y, float z) { return 1.0f / norm3df(x, y, z); }
float rhypotf(float x, float y) { return 1.0f / hypotf(x, y); }
// The argument is folded first, so that whole numbers give exactly 0.
double sinpi(double x) {
  double turn = remainder(x, 2.0);
  return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}
double cospi(double x) { return sinpi(0.5 - fabs(remainder(x, 2.0))); }
float sinpif(float x) { return (float)sinpi(x); }
float cospif(float x) { return (float)cospi(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincospif(float x, float *sine, float *cosine) { *sine = sinpif(x), *cosine = cospif(x); }
void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }

template <class T> __native__ T __min_signed(T x, T y);
template <class T> __native__ T __max_signed(T x, T y);
template <class T> __native__ T __min_unsigned(T x, T y);
template <class T> __native__ T __max_unsigned(T x, T y);

#define __FOR_INTEGERS(name, T)                                                            \
  T name(T x, T y) { return __##name##_signed(x, y); }                                     \
  unsigned T name(unsigned T x, unsigned T y) { return __##name##_unsigned(x, y); }        \
  unsigned T name(T x, unsigned T y) { return __##name##_unsigned((unsigned T)x, y); }     \
  unsigned T name(unsigned T x, T y) { return __##name##_unsigned(x, (unsigned T)y); }
#define __EXTREME(name)                                                              \
  __FOR_INTEGERS(name, int) __FOR_INTEGERS(name, long) __FOR_INTEGERS(name, long long) \
  float name(float x, float y) { return f##name##f(x, y); }                          \
  double name(double x, double y) { return f##name(x, y); }                          \
  double name(float x, double y) { return f##name((double)x, y); }                   \
  double name(double x, float y) { return f##name(x, (double)y); }                   \
  unsigned u##name(unsigned x, unsigned y) { return name(x, y); }                    \
  long long ll##name(long long x, long long y) { return name(x, y); }                \
  unsigned long long ull##name(unsigned long long x, unsigned long long y) { return name(x, y); }
__EXTREME(min) __EXTREME(max)
#undef __EXTREME
#undef __FOR_INTEGERS

__unsupported__("The inverse error function") void erfinv(...);
__unsupported__("The inverse error function") void erfinvf(...);
__unsupported__("The inverse error function") void normcdfinv(...);
__unsupported__("The inverse error function") void normcdfinvf(...);
__unsupported__("Bessel functions") void j0(...);
__unsupported__("Bessel functions") void j0f(...);
__unsupported__("Bessel functions") void j1(...);
__unsupported__("Bessel functions") void j1f(...);
