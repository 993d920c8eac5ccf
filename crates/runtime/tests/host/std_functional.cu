#include <functional>
#include <iostream>
#include <string>
#include <vector>

int subtract(int a, int b) { return a - b; }
void bump(int& x, int by) { x += by; }
struct Scale { float k; float operator()(float x) const { return k * x; } };
void measure(const std::string& name, std::function<void()> work, int times = 2) { while (times--) work(); std::cout << name << "\n"; }
template <class T> T apply_to(std::function<T(T)> f, T x) { return f(x); }

int main() {
  std::vector<std::function<int(int, int)>> ops = {subtract, std::multiplies<int>(), [](int a, int b) { return a % b; }};
  for (auto& op : ops) std::cout << op(17, 5) << " ";
  std::function<float(float)> f, g = Scale{2};
  std::cout << bool(f) << (g != nullptr);
  f = g; g = nullptr;
  std::cout << " " << f(1.25) << " " << apply_to<float>(f, 4) << "\n";
  int runs = 0;
  std::string label = "captured";
  measure("twice", [&runs, label] { runs += label.size(); });
  std::function<long(int)> factorial = [&](int n) -> long { return n < 2 ? 1 : n * factorial(n - 1); };
  using namespace std::placeholders;
  auto from_ten = std::bind(subtract, 10, _1);
  auto flipped = std::bind(subtract, _2, _1);
  measure("bound", std::bind(bump, std::ref(runs), 100));
  std::cout << runs << " " << factorial(15) << " " << from_ten(3) << " " << flipped(1, 5) << " " << std::less<>()(1, 2.5) << std::negate<int>()(4) << "\n";
  std::cout << std::hash<int>()(7) << " " << std::hash<std::string>{}("a longer piece of text") << "\n";
}
