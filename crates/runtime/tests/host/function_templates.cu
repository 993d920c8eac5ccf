#include <cstdio>
#include <iostream>
#include <string>
#include <type_traits>

template <typename T> T largest(T a, T b) { return a > b ? a : b; }
template <> const char* largest<const char*>(const char* a, const char*) { return a; }
template <typename T, size_t N> T total(const T (&values)[N]) { T s{}; for (auto& v : values) s += v; return s; }
template <typename To, typename From> To convert(From x) { return static_cast<To>(x); }
template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <unsigned Block, bool Unroll = true> int steps() { return Block >= 64 ? (Unroll ? 1 : 2) : 3; }
template <int N> int power(int x) { if constexpr (N == 0) return 1; else return x * power<N - 1>(x); }
template <class T> const char* which(T) { return "value"; }
template <class T> const char* which(T*) { return "pointer"; }
const char* which(int) { return "int"; }
template <class T> typename std::enable_if<std::is_integral<T>::value, bool>::type same(T a, T b) { return a == b; }
template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0> bool same(T a, T b) { return a - b < 1e-3 && b - a < 1e-3; }
template <float (*F)(float)> float twice(float x) { return F(F(x)); }
float halve(float x) { return x / 2; }
template <class T> int uses() { static int n; return ++n; }
template <typename T> void declared(T x);
template double largest<double>(double, double);

void print() { std::cout << std::endl; }
template <class First, class... Rest> void print(const First& first, const Rest&... rest) {
  std::cout << first << (sizeof...(rest) ? ", " : "");
  print(rest...);
}
template <class... T> auto sum(T... values) { return (values + ... + 0); }
template <class... T> void each(T... values) { ((std::cout << values << ';'), ...); }

int main() {
  float f[] = {1.5f, 2, 3};
  std::string words[] = {"a", "b"};
  print(largest(3, 9), largest<double>(3, 2.5), largest("a", "b"), total(f), total(words));
  print(convert<int>(2.7), add(1, 2.5), steps<128>(), steps<64, false>(), steps<(8 > 4)>(), power<5>(2));
  print(which(1), which(1.0), which(f), same(1, 2), same(1.0, 1.0001), twice<halve>(10));
  uses<int>(); uses<int>();
  print(uses<int>(), uses<float>(), sum(1, 2.5, 'a'));
  int (*chosen)(int) = power<3>;
  each(chosen(3), "x", 1.5);
  declared(7L);
}
template <typename T> void declared(T x) { printf("%zu\n", sizeof x); }
