#include <algorithm>
#include <iostream>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }
std::tuple<std::string, int, double> card() { return std::make_tuple("H100", 132, 1.98); }
std::optional<int> index_of(const std::string& s, char c) {
  if (auto at = s.find(c); at != std::string::npos) return at;
  return std::nullopt;
}

int main() {
  auto [q, r] = divide(17, 5);
  std::vector<std::pair<float, std::string>> times = {{2.5f, "naive"}, {0.5f, "tiled"}};
  times.push_back(std::make_pair(0.5, "coarse"));
  times.emplace_back(9, "cpu");
  std::sort(times.begin(), times.end());
  for (const auto& [ms, name] : times) std::cout << name << "=" << ms << " ";
  std::swap(q, r);
  std::cout << q << r << std::exchange(q, 0) << (divide(4, 2) == std::make_pair(2, 0)) << "\n";

  auto t = card();
  std::get<1>(t) -= 18;
  auto& [name, sms, clock] = t;
  double ghz;
  std::tie(std::ignore, q, ghz) = t;
  std::cout << name << " " << sms << " " << q << " " << ghz << " " << std::tuple_size<decltype(t)>::value << (t < card()) << "\n";
  std::tie(q, r) = divide(9, 2);
  std::vector<std::tuple<int, int, int>> shapes = {{2, 1, 1}, {1, 5, 2}, {1, 5, 1}};
  std::sort(shapes.begin(), shapes.end());
  for (auto [m, n, k] : shapes) std::cout << m << n << k << " ";
  std::cout << (std::tie(q, r) < std::tie(r, q)) << std::apply([](int a, int b, int c) { return a + b + c; }, shapes[0]) << "\n";

  std::optional<std::string> word;
  std::cout << word.value_or("none") << word.has_value();
  word = "some";
  if (auto at = index_of(*word, 'm')) std::cout << " " << *at << word->size() << index_of("x", 'y').value_or(-1) << (at == 2) << "\n";
}
