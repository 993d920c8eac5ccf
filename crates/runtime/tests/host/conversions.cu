#include <stdio.h>
#include <stdint.h>

const char* kind(int) { return "int"; }
const char* kind(unsigned) { return "unsigned"; }
const char* kind(long) { return "long"; }
const char* kind(unsigned long) { return "unsigned long"; }
const char* kind(char) { return "char"; }
const char* kind(bool) { return "bool"; }
const char* kind(float) { return "float"; }
const char* kind(double) { return "double"; }
const char* kind(const char*) { return "text"; }
const char* kind(const void*) { return "pointer"; }
const char* ref(int&) { return "lvalue"; }
const char* ref(const int&) { return "const"; }
const char* ref(int&&) { return "rvalue"; }
enum Plain { ONE = 1 };
int truncated(double x) { return x; }

int main() {
    short s = 1; char c = 'a'; float f = 1; unsigned u = 1; long l = 1; const int k = 3; int i = 7;
    printf("%s, %s, %s, %s, %s\n", kind(s), kind(c), kind(c + 1), kind(+c), kind(ONE));
    printf("%s, %s, %s, %s, %s\n", kind(u + 1), kind(u + l), kind(f * 2), kind(f * 2.0), kind(l + f));
    printf("%s, %s, %s, %s, %s\n", kind(s < c), kind("x"), kind(&s), kind(sizeof s), kind(&c - &c));
    printf("%s, %s, %s, %s\n", kind(s ? c : c), kind(s ? c : 0), kind(u << l), kind(c++));
    printf("%s %s %s %s %s\n", ref(i), ref(k), ref(i + 1), ref(s), ref(++i));
    i = 7;
    printf("%g %g %g %g\n", (double)(i / 2), (double)i / 2, float(i) / 2, 1 / 2 * 4.0);
    printf("%d %d %d %u\n", truncated(2.99), truncated(-2.99), int(0.1f * 10), static_cast<unsigned>(3e9));
    i *= 1.5; c += 1.9; f = 16777217; u -= 2;
    printf("%d %c %.1f %.1f %.1f\n", i, c, f, (float)u, (double)u);
    printf("%.0f %.0f %lu\n", (double)UINT64_MAX, (float)INT64_MIN, (uint64_t)1e19);
    float one = 1.0f;
    printf("%x %x\n", *reinterpret_cast<unsigned*>(&one), reinterpret_cast<int&>(one));
    const int* p = &i;
    *const_cast<int*>(p) = 4;
    uintptr_t address = (uintptr_t)p;
    printf("%d %d %d\n", *(int*)address, address % alignof(int) == 0, p != nullptr && !!p);
    auto x = 1u + 'a'; decltype(f + 1.0) y = 0.1; const double& bound = i;
    i++;
    printf("%s %s %g %d\n", kind(x), kind(y), bound, int{} + unsigned(2.5) + (unsigned char)300);
}
