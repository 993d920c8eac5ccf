// One operation at a time: on a full GPU for its rate, and with one warp for its latency.
#include <initializer_list>

#include "../common.h"

#define CHAIN(name, T, step)                               \
  __global__ void name(T *data, T other, int rounds) {     \
    T x = data[GLOBAL_INDEX] + (T)(threadIdx.x % 4);       \
    for (int r = 0; r < rounds; r++) x = step;             \
    data[GLOBAL_INDEX] = x;                                \
  }

CHAIN(multiply_add, float, x * other + 1.0f)
CHAIN(float_division, float, other / x + 1.0f)
CHAIN(square_root, float, sqrtf(x) + other)
CHAIN(inverse_root, float, rsqrtf(x) + other)
CHAIN(exponential, float, expf(-x) + other)
CHAIN(quick_exponential, float, __expf(-x) + other)
CHAIN(logarithm, float, logf(x + 1.0f) + other)
CHAIN(sine, float, sinf(x) + other)
CHAIN(quick_sine, float, __sinf(x) + other)
CHAIN(power, float, powf(x, other) + 1.0f)
CHAIN(hyperbolic, float, tanhf(x) + other)
CHAIN(larger, float, fmaxf(x * other, 0.25f) + 1.0f)
CHAIN(conversion, float, (float)(int)(x * other) + 7.5f)
CHAIN(double_multiply_add, double, x * other + 1.0)
CHAIN(double_division, double, other / x + 1.0)
CHAIN(double_root, double, sqrt(x) + other)
CHAIN(double_exponential, double, exp(-x) + other)
CHAIN(double_logarithm, double, log(x + 1.0) + other)
CHAIN(double_sine, double, sin(x) + other)
CHAIN(double_power, double, pow(x, other) + 1.0)
CHAIN(double_literal, float, x * 0.3 + other)
CHAIN(integer_multiply_add, unsigned, x * x + other)
CHAIN(bits, unsigned, (x ^ (x >> 3)) + other)
CHAIN(constant_remainder, int, x % 1000 * other + r)
CHAIN(variable_remainder, int, x % other * 77777 + r)
CHAIN(changing_divisor, unsigned, 4000000000u / (x | 1) + other)
CHAIN(wide_multiply_add, unsigned long long, x * x + other)
CHAIN(wide_remainder, unsigned long long, (x * 6364136223846793005ull + 1) % other)

template <typename T>
void both(void (*kernel)(T *, T, int), T other, int rounds) {
  kernel<<<2112, 256>>>(filled<T>(2112 * 256), other, rounds);
  kernel<<<1, 32>>>(filled<T>(32), other, 24 * rounds);
}

int main() {
  both(multiply_add, 0.5f, 2000);
  for (auto kernel : {float_division, square_root, inverse_root, exponential, quick_exponential, logarithm, sine,
                      quick_sine, power, hyperbolic, larger, conversion, double_literal})
    both(kernel, 0.5f, 250);
  both(double_multiply_add, 0.5, 1000);
  for (auto kernel : {double_division, double_root, double_exponential, double_logarithm, double_sine, double_power})
    both(kernel, 0.5, 100);
  for (auto kernel : {integer_multiply_add, bits}) both(kernel, 12345u, 1000);
  both(changing_divisor, 12345u, 200);
  for (auto kernel : {constant_remainder, variable_remainder}) both(kernel, 1237, 250);
  both(wide_multiply_add, 12345ull, 400);
  both(wide_remainder, 1000000000039ull, 100);
}
