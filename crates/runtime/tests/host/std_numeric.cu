#include <functional>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <vector>

template <class C> void line(const C& c) { for (auto x : c) std::cout << x << ' '; std::cout << '\n'; }

int main() {
  std::vector<int> v(6), out(6);
  std::iota(v.begin(), v.end(), 1);
  std::partial_sum(v.begin(), v.end(), out.begin()); line(out);
  std::adjacent_difference(out.begin(), out.end(), out.begin()); line(out);
  std::exclusive_scan(v.begin(), v.end(), out.begin(), 0); line(out);
  std::inclusive_scan(v.begin(), v.end(), out.begin(), std::multiplies<>{}); line(out);
  std::vector<float> f(1003);
  for (size_t i = 0; i < f.size(); ++i) f[i] = 1.7f / (i + 1);
  std::cout << std::setprecision(9) << std::accumulate(f.begin(), f.end(), 0) << ' ' << std::accumulate(f.begin(), f.end(), 0.0f) << ' '
            << std::accumulate(f.begin(), f.end(), 0.0) << ' ' << std::reduce(f.begin(), f.end()) << ' '
            << std::inner_product(f.begin(), f.end(), f.begin(), 0.f) << ' ' << std::transform_reduce(f.begin(), f.end(), f.begin(), 0.f) << '\n';
  std::cout << std::accumulate(v.begin(), v.end(), std::string("0"), [](std::string s, int x) { return s + "-" + std::to_string(x); })
            << ' ' << std::gcd(84, -36) << ' ' << std::lcm(4, 6L) << '\n';
}
