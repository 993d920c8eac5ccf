#include <cstdint>
#include <iostream>
#include <limits>
#include <type_traits>

template <class T> void limits(const char* name) {
  using L = std::numeric_limits<T>;
  std::cout << name << ": " << +L::lowest() << " " << +L::min() << " " << +L::max() << " " << +L::epsilon()
            << " " << L::digits << " " << L::digits10 << " " << L::is_signed << L::is_integer << "\n";
}
template <class T> void traits() {
  std::cout << std::is_integral<T>::value << std::is_floating_point_v<T> << std::is_signed_v<T>
            << std::is_unsigned<T>::value << std::is_pointer_v<T> << std::is_class_v<T> << std::is_enum_v<T>
            << std::is_const_v<T> << std::is_reference_v<T> << std::is_array_v<T> << " ";
}
struct Thing {};
enum Color { red };
template <class T, class = void> struct has_size : std::false_type {};
template <class T> struct has_size<T, std::void_t<decltype(std::declval<T>().size())>> : std::true_type {};
const char* tag(std::true_type) { return "yes"; }
const char* tag(std::false_type) { return "no"; }

int main() {
  limits<bool>("bool"); limits<char>("char"); limits<uint8_t>("uint8"); limits<short>("short"); limits<int>("int");
  limits<unsigned>("unsigned"); limits<int64_t>("int64"); limits<size_t>("size_t"); limits<float>("float"); limits<double>("double");
  constexpr float lowest = -std::numeric_limits<float>::infinity();
  std::cout << lowest << " " << std::numeric_limits<double>::quiet_NaN() << "\n";
  traits<int>(); traits<const unsigned>(); traits<double>(); traits<char*>(); traits<Thing>(); traits<Color>(); traits<int&>(); traits<int[3]>();
  static_assert(std::is_same<std::decay_t<const int&>, int>::value, "decay");
  static_assert(std::is_same_v<std::common_type_t<int, float, char>, float>);
  static_assert(std::is_same_v<std::conditional<sizeof(int) == 4, long, char>::type, long>);
  static_assert(std::is_same_v<std::make_unsigned_t<long>, unsigned long>);
  std::cout << "\n" << has_size<std::string>::value << has_size<int>::value << tag(std::is_same<int, int32_t>{}) << tag(std::is_pointer<int>()) << "\n";
}
