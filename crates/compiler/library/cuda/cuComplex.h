// Complex numbers as pairs of floats or of doubles.
#pragma once

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __COMPLEX(C, T, f)                                                                    \
  C make_##C(T real, T imaginary) { return {real, imaginary}; }                               \
  T cuCreal##f(C z) { return z.x; }                                                           \
  T cuCimag##f(C z) { return z.y; }                                                           \
  T cuCabs##f(C z) { return hypot(z.x, z.y); }                                                \
  C cuConj##f(C z) { return {z.x, -z.y}; }                                                    \
  C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                                    \
  C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                                    \
  C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }            \
  C cuCdiv##f(C a, C b) {                                                                     \
    T size = cuCabs##f(b);                                                                    \
    C turned = cuCmul##f(a, make_##C(b.x / size, -b.y / size));                               \
    return {turned.x / size, turned.y / size};                                                \
  }
__COMPLEX(cuFloatComplex, float, f)
__COMPLEX(cuDoubleComplex, double, )
#undef __COMPLEX
cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
