// A stand-in for the header of NVIDIA's samples that gives the vector types their arithmetic.
#pragma once

template <class T> T __clamped(T value, T least, T most) { return max(least, min(value, most)); }
float clamp(float value, float least, float most) { return __clamped(value, least, most); }
int clamp(int value, int least, int most) { return __clamped(value, least, most); }
float lerp(float from, float to, float share) { return from + share * (to - from); }

// Each of these gives `F(axis, …)` for a vector's axes, with `join` between them.
#define __AXES2(join, F, f) F(x, f) join() F(y, f)
#define __AXES3(join, F, f) F(x, f) join() F(y, f) join() F(z, f)
#define __AXES4(join, F, f) F(x, f) join() F(y, f) join() F(z, f) join() F(w, f)
#define __COMMA() ,
#define __PLUS() +
#define __BETWEEN(axis, op) a.axis op b.axis
#define __OF_BOTH(axis, f) f(a.axis, b.axis)
#define __OF_FIRST(axis, f) f(a.axis)
#define __SAME(axis, value) value

#define __OPERATOR(V, T, AXES, op)                                   \
  V operator op(V a, V b) { return {AXES(__COMMA, __BETWEEN, op)}; } \
  V operator op(V a, T b) { return a op make_##V(b); }               \
  V operator op(T a, V b) { return make_##V(a) op b; }               \
  void operator op##=(V &a, V b) { a = a op b; }                     \
  void operator op##=(V &a, T b) { a = a op b; }
#define __ARITHMETIC(V, T, AXES, least, most)                                                                      \
  V make_##V(T all) { return {AXES(__COMMA, __SAME, all)}; }                                                       \
  __OPERATOR(V, T, AXES, +) __OPERATOR(V, T, AXES, -) __OPERATOR(V, T, AXES, *) __OPERATOR(V, T, AXES, /)          \
  V operator-(V a) { return {AXES(__COMMA, __OF_FIRST, -)}; }                                                      \
  V least(V a, V b) { return {AXES(__COMMA, __OF_BOTH, least)}; }                                                  \
  V most(V a, V b) { return {AXES(__COMMA, __OF_BOTH, most)}; }                                                    \
  V clamp(V a, V low, V high) { return most(low, least(a, high)); }                                                \
  V clamp(V a, T low, T high) { return clamp(a, make_##V(low), make_##V(high)); }                                  \
  T dot(V a, V b) { return AXES(__PLUS, __BETWEEN, *); }
#define __GEOMETRY(V, AXES)                                                  \
  __ARITHMETIC(V, float, AXES, fminf, fmaxf)                                 \
  V fabs(V a) { return {AXES(__COMMA, __OF_FIRST, fabsf)}; }                 \
  V floorf(V a) { return {AXES(__COMMA, __OF_FIRST, floorf)}; }              \
  float length(V a) { return sqrtf(dot(a, a)); }                             \
  V normalize(V a) { return a * rsqrtf(dot(a, a)); }                         \
  V lerp(V from, V to, float share) { return from + share * (to - from); }
__GEOMETRY(float2, __AXES2) __GEOMETRY(float3, __AXES3) __GEOMETRY(float4, __AXES4)
__ARITHMETIC(int2, int, __AXES2, min, max) __ARITHMETIC(int3, int, __AXES3, min, max) __ARITHMETIC(int4, int, __AXES4, min, max)
#undef __GEOMETRY
#undef __ARITHMETIC
#undef __OPERATOR

float3 make_float3(float2 a, float z) { return {a.x, a.y, z}; }
float3 make_float3(float4 a) { return {a.x, a.y, a.z}; }
float4 make_float4(float3 a, float w = 0) { return {a.x, a.y, a.z, w}; }
float3 cross(float3 a, float3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
float3 reflect(float3 ray, float3 normal) { return ray - 2.0f * normal * dot(normal, ray); }
