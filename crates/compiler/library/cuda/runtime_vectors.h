// CUDA's vector types, and dim3.
#pragma once

#define __VECTORS(name, T, pair_alignment, quad_alignment)      \
  struct name##1 { T x; };                                      \
  struct __align__(pair_alignment) name##2 { T x, y; };         \
  struct name##3 { T x, y, z; };                                \
  struct __align__(quad_alignment) name##4 { T x, y, z, w; };   \
  name##1 make_##name##1(T x) { return {x}; }                   \
  name##2 make_##name##2(T x, T y) { return {x, y}; }           \
  name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }   \
  name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__VECTORS(char, signed char, 2, 4)
__VECTORS(uchar, unsigned char, 2, 4)
__VECTORS(short, short, 4, 8)
__VECTORS(ushort, unsigned short, 4, 8)
__VECTORS(int, int, 8, 16)
__VECTORS(uint, unsigned, 8, 16)
__VECTORS(long, long, 16, 16)
__VECTORS(ulong, unsigned long, 16, 16)
__VECTORS(longlong, long long, 16, 16)
__VECTORS(ulonglong, unsigned long long, 16, 16)
__VECTORS(float, float, 8, 16)
__VECTORS(double, double, 16, 16)
#undef __VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1) : x(along_x), y(along_y), z(along_z) {}
  constexpr dim3(uint3 axes) : x(axes.x), y(axes.y), z(axes.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
};
