#include <stdio.h>

int level = 1;
namespace config {
const int threads = 256;
int level = 2;
namespace detail { int twice(int x) { return 2 * x + level; } }
struct Size { int w, h; };
int area(Size s) { return s.w * s.h; }
int declared(int);
}
namespace config { int blocks(int n) { return (n + threads - 1) / threads; } }
int config::declared(int x) { return x + level; }
namespace a::b { double scale = 0.5; }
namespace { int hidden = 9; }
namespace cd = config::detail;
extern "C" { int plain(int x) { return -x; } }
extern int later;
inline int pad(int n, int to = 32);
inline int pad(int n, int to) { return (n + to - 1) / to * to; }
void swap(int &a, int &b) { int t = a; a = b; b = t; }
int &largest(int *v, int n) { int *m = v; for (int i = 1; i < n; i++) if (v[i] > *m) m = v + i; return *m; }
void advance(const char *&p) { p++; }
auto half(int x) -> double { return x / 2.0; }
int computed = config::blocks(1000);

int main() {
  int level = 3;
  printf("%d %d %d %d\n", level, ::level, config::level, cd::twice(5));
  config::Size s{3, 4};
  using config::blocks;
  using namespace a::b;
  printf("%d %d %d %g %d\n", area(s), blocks(257), config::declared(1), scale, computed);
  printf("%d %d %d %d %g\n", hidden, plain(later), pad(33), pad(33, 8), half(5));
  int v[] = {4, 9, 2}, &first = v[0];
  swap(first, v[2]);
  largest(v, 3) = 0;
  const char *text = "xyz";
  advance(text);
  printf("%d %d %d %s\n", v[0], v[1], v[2], text);
  if (int left = v[2] % 3; left != 0) printf("%d left\n", left);
  while (int n = v[0]--) printf("%d ", n);
  puts("");
}
int later = 6;
