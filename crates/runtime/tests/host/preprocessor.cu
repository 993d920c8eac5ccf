#include <stdio.h>
#pragma once_unknown
#define N 4
#define SQUARE(x) ((x) * (x))
#define BAD_SQUARE(x) x * x
#define STR(x) #x
#define XSTR(x) STR(x)
#define GLUE(a, b) a##b
#define IDX(i, j, ld) (((j) * (ld)) + (i))
#define LOG(fmt, ...) printf("[%s:%d] " fmt "\n", __func__, __LINE__, ##__VA_ARGS__)
#define CHECK(call)                                      \
    do {                                                 \
        int err = (call);                                \
        if (err != 0) printf("%s gave %d\n", #call, err); \
    } while (0)
#define COLORS(X) X(red) X(green) X(blue)
#define AS_ENUM(name) color_##name,
#define AS_TEXT(name) #name,
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1, 0)
#define PICK(a, b, c, n, ...) n
#define EMPTY
#define TWICE(f, x) f(f(x))

#if defined(N) && N > 3 && !defined UNKNOWN
#  define MODE "large"
#elif N / 0
#  error never
#else
#  define MODE "small"
#endif
#if 0
This isn't C at all.
#if 1
#endif
#endif
#ifndef BLOCK
#define BLOCK (N << 2) /* a comment
                          over two lines */
#endif
#if UNKNOWN + 1 == 1 && (-1 < 0) && !(-1 < 0u) && 'a' == 97 && (N == 4 ? 1 : 0)
const int arithmetic = 1;
#endif

enum { COLORS(AS_ENUM) color_count };
const char *color_names[] = {COLORS(AS_TEXT)};
int value = 10;
#define value (value + 1)
int fail(int a, int b) { return a - b; }
int (SQUARE)(int x) { return -x; }

int main() {
    int GLUE(my, Var) = GLUE(1, 5) EMPTY;
    printf("%d %d %d %d\n", SQUARE(N + 1), BAD_SQUARE(N + 1), myVar, TWICE(SQUARE, 3));
    printf("%s %s %s %s\n", STR(N), XSTR(N), STR( a  +  "b\n" ), XSTR(BLOCK));
    LOG("plain");
    LOG("%d and %s", IDX(1, 2, N), MODE);
    if (myVar) CHECK(fail(3, 1)); else CHECK(0);
    printf("%d %s %d %d\n", color_count, color_names[color_blue], COUNT(a), COUNT(a, (b, c), d));
    printf("%d %d %d\n", value, (SQUARE)(3), arithmetic); // a comment that goes on \
    printf("hidden");
#undef N
#define N 9
#pragma unroll
    for (int i = 0; i < 1; i++) printf("%d // not a comment\n", BLOCK);
}
