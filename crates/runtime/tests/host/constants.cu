#include <cstdio>
#include <initializer_list>

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }
constexpr unsigned long factorial(unsigned n) { return n <= 1 ? 1 : n * factorial(n - 1); }
constexpr int log2_of(int n) {
  int bits = 0;
  while (n > 1) { n >>= 1; ++bits; }
  return bits;
}
template <typename T> constexpr T pi = T(3.14159265358979323846);
template <int N> struct Fib { static const int value = Fib<N - 1>::value + Fib<N - 2>::value; };
template <> struct Fib<1> { enum { value = 1 }; };
template <> struct Fib<0> { static constexpr int value = 0; };

const int N = 1 << 10;
constexpr int TILE{16};
static constexpr float EPS = 1e-3f * 2;
const size_t BYTES = N * sizeof(float);
constexpr int SIZES[] = {32, 64, 128};
constexpr const char* TITLE = "constants";
struct Limits { static constexpr int warp = 32; static const int lanes[2]; };
const int Limits::lanes[2] = {0, warp - 1};
static_assert(ceil_div(N, TILE) == 64, "tiles");
static_assert(sizeof(long) == 8 && EPS < 1);

int main() {
  constexpr auto tiles = ceil_div(1000, TILE);
  const int padded = TILE + 1;
  float tile[tiles][padded];
  char levels[log2_of(N)], second[SIZES[1]], rounded[(int)(EPS * 1000 + 0.5f)];
  int runtime = 5;
  printf("%zu %zu %zu %zu %zu\n", sizeof tile, sizeof levels, sizeof second, sizeof rounded, BYTES);
  printf("%lu %lu %d %.9f %.9f\n", factorial(20), factorial(runtime), Fib<20>::value, pi<float>, pi<double>);
  switch (runtime) { case log2_of(Limits::warp): printf("%s %d\n", TITLE, Limits::lanes[1]); }
  for (int size : SIZES) printf("%d ", size);
  for (auto x : {1.5, 2.5}) printf("%g ", x);
  puts("");
}
