// The types and limits of C on x86-64 Linux.
#pragma once

typedef unsigned long size_t, uintptr_t, uintmax_t, ulong;
typedef long ptrdiff_t, ssize_t, intptr_t, intmax_t, off_t;
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, u_int8_t, u_char;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t, u_int16_t, ushort;
typedef int int32_t, int_least32_t;
typedef unsigned int uint32_t, uint_least32_t, u_int32_t, uint, u_int;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, u_int64_t;
typedef float float_t;
typedef double double_t;

#define NULL 0L
#define offsetof(type, member) ((size_t)&((type *)0)->member)

#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define PATH_MAX 4096

// These are no macros, because a program that doesn't include their header may declare its own.
constexpr int INT8_MIN = -128, INT8_MAX = 127, UINT8_MAX = 255;
constexpr int INT16_MIN = -32768, INT16_MAX = 32767, UINT16_MAX = 65535;
constexpr int INT32_MIN = INT_MIN, INT32_MAX = INT_MAX;
constexpr unsigned UINT32_MAX = UINT_MAX;
constexpr long INT64_MIN = LONG_MIN, INT64_MAX = LONG_MAX, PTRDIFF_MAX = LONG_MAX, INTPTR_MAX = LONG_MAX;
constexpr unsigned long UINT64_MAX = ULONG_MAX, SIZE_MAX = ULONG_MAX, UINTPTR_MAX = ULONG_MAX;
constexpr float FLT_MAX = 3.4028234663852886e38f, FLT_MIN = 1.1754943508222875e-38f;
constexpr float FLT_EPSILON = 1.1920928955078125e-7f;
constexpr double DBL_MAX = 1.7976931348623157e308, DBL_MIN = 2.2250738585072014e-308;
constexpr double DBL_EPSILON = 2.220446049250313e-16;
constexpr int FLT_RADIX = 2, FLT_DIG = 6, FLT_MANT_DIG = 24, FLT_MAX_EXP = 128, FLT_MIN_EXP = -125;
constexpr int DBL_DIG = 15, DBL_MANT_DIG = 53, DBL_MAX_EXP = 1024, DBL_MIN_EXP = -1021;
#define __FLT_MAX__ 3.4028234663852886e38f
#define __DBL_MAX__ 1.7976931348623157e308
#define __INT_MAX__ 2147483647
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL

int errno;
constexpr int ENOENT = 2, ENOMEM = 12, EINVAL = 22, EDOM = 33, ERANGE = 34;

__native__ bool __is_device();
template <class To, class From> __native__ To __bit_cast(From value);
// Tells the user, once, how Blockwave differs from a real computer here.
__host__ __native__ void __note(const char *sentences);

__unsupported__("Functions with a variable number of arguments") struct va_list;
__unsupported__("Functions with a variable number of arguments") void va_start(...);
