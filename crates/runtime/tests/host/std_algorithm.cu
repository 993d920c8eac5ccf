#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

using Ints = std::vector<int>;
void show(const char* label, const Ints& v) {
  std::cout << label << ":";
  std::for_each(begin(v), end(v), [](int x) { std::cout << " " << x; });
  std::cout << "\n";
}
bool even(int x) { return x % 2 == 0; }

int main() {
  Ints v(12), w, u(12);
  std::generate(v.begin(), v.end(), [] { return rand() % 10; });
  show("start", v);
  auto [low, high] = std::minmax_element(v.begin(), v.end());
  std::cout << *low << *high << " " << high - v.begin() << " " << std::max_element(v.begin(), v.end()) - v.begin() << " "
            << std::count(v.begin(), v.end(), 3) << std::count_if(v.begin(), v.end(), even) << *std::find_if(v.begin(), v.end(), even)
            << std::all_of(v.begin(), v.end(), even) << std::any_of(v.begin(), v.end(), even) << (std::find(v.begin(), v.end(), 42) == v.end()) << "\n";
  std::cout << std::min(2, 3) << std::max<float>(2, 3.5) << std::min({4, 1, 8}) << std::clamp(15, 0, 9) << std::max(std::string("a"), std::string("b")) << "\n";
  std::copy_if(v.begin(), v.end(), std::back_inserter(w), even); show("even", w);
  std::transform(v.begin(), v.end(), v.rbegin(), u.begin(), std::plus<int>()); show("sums", u);
  std::rotate(u.begin(), u.begin() + 5, u.end()); std::replace(u.begin(), u.end(), 10, 0); show("rotated", u);
  u = v; std::partition(u.begin(), u.end(), even); show("partition", u);
  u = v; std::stable_partition(u.begin(), u.end(), even); show("stable", u);
  u.erase(std::remove(u.begin(), u.end(), 6), u.end()); std::reverse(u.begin(), u.end()); show("removed", u);
  sort(v.begin(), v.end());
  v.erase(std::unique(v.begin(), v.end()), v.end()); show("unique", v);
  std::cout << std::lower_bound(v.begin(), v.end(), 5) - v.begin() << std::upper_bound(v.begin(), v.end(), 5) - v.begin()
            << std::binary_search(v.begin(), v.end(), 4) << std::equal(v.begin(), v.end(), v.begin()) << "\n";
  std::for_each_n(v.begin(), 2, [](int x) { std::cout << x; });
  w.clear(); std::remove_copy_if(v.begin(), v.end(), std::back_inserter(w), even);
  std::cout << std::is_permutation(u.begin(), u.end(), u.rbegin()) << *std::find_first_of(u.begin(), u.end(), w.begin(), w.end()) << nullptr << "\n";
  Ints other = {0, 2, 4, 6};
  w.clear(); std::merge(v.begin(), v.end(), other.begin(), other.end(), std::back_inserter(w)); show("merge", w);
  w.clear(); std::set_intersection(v.begin(), v.end(), other.begin(), other.end(), std::back_inserter(w)); show("both", w);
  w.clear(); std::set_difference(v.begin(), v.end(), other.begin(), other.end(), std::back_inserter(w)); show("only", w);
  float raw[100];
  std::fill(raw, raw + 100, 1); std::fill_n(raw, 3, 2.5f); std::copy_n(raw + 2, 2, raw + 97);
  std::cout << raw[96] << raw[97] << raw[99] << "\n";
  std::string s = "aabc";
  do std::cout << s << " "; while (std::next_permutation(s.begin(), s.end()));
  std::transform(s.begin(), s.end(), s.begin(), ::toupper);
  std::cout << s << "\n";
}
