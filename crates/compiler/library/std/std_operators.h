// Operators as objects, such as `less` and `plus`, and hashes of numbers and pointers.
#pragma once
#include <utility>

namespace std {

// `name<>` takes operands of any type.
#define __OPERATOR(name, Result, symbol)                                         \
  template <class T = void> struct name {                                        \
    Result operator()(const T& a, const T& b) const { return a symbol b; }       \
  };                                                                             \
  template <> struct name<void> {                                                \
    template <class A, class B>                                                  \
    auto operator()(const A& a, const B& b) const { return a symbol b; }         \
  };
__OPERATOR(plus, T, +)
__OPERATOR(minus, T, -)
__OPERATOR(multiplies, T, *)
__OPERATOR(divides, T, /)
__OPERATOR(modulus, T, %)
__OPERATOR(bit_and, T, &)
__OPERATOR(bit_or, T, |)
__OPERATOR(bit_xor, T, ^)
__OPERATOR(logical_and, bool, &&)
__OPERATOR(logical_or, bool, ||)
__OPERATOR(equal_to, bool, ==)
__OPERATOR(not_equal_to, bool, !=)
__OPERATOR(less, bool, <)
__OPERATOR(greater, bool, >)
__OPERATOR(less_equal, bool, <=)
__OPERATOR(greater_equal, bool, >=)
#undef __OPERATOR

template <class T> struct negate { T operator()(const T& a) const { return -a; } };
template <class T> struct logical_not { bool operator()(const T& a) const { return !a; } };

// MurmurHash64A with g++'s seed, so that unordered containers keep g++'s order.
inline size_t __hash_bytes(const void* start, size_t length) {
  const size_t multiplier = 0xc6a4a7935bd1e995ul;
  const unsigned char* bytes = static_cast<const unsigned char*>(start);
  size_t hash = 0xc70f6907ul ^ (length * multiplier);
  for (size_t at = 0; at < length; at += 8) {
    size_t word = 0;
    for (size_t i = 0; i < 8 && at + i < length; ++i) word |= size_t(bytes[at + i]) << (8 * i);
    if (at + 8 <= length) {
      word *= multiplier;
      word = (word ^ (word >> 47)) * multiplier;
    }
    hash = (hash ^ word) * multiplier;
  }
  hash = (hash ^ (hash >> 47)) * multiplier;
  return hash ^ (hash >> 47);
}

template <class T>
struct hash {
  size_t operator()(const T& value) const {
    if constexpr (is_floating_point_v<T>) return value == 0 ? 0 : __hash_bytes(&value, sizeof value);
    else return size_t(value);
  }
};

}  // namespace std
