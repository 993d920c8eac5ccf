// Algorithms for ranges that are already sorted.
#pragma once
#include <std_copying.h>

namespace std {

template <class It, class Less = less<>> It is_sorted_until(It first, It last, Less less = Less()) {
  if (first == last) return last;
  for (It before = first; ++first != last; before = first)
    if (less(*first, *before)) break;
  return first;
}
template <class It, class Less = less<>> bool is_sorted(It first, It last, Less less = Less()) {
  return std::is_sorted_until(first, last, less) == last;
}

template <class It, class F> It partition_point(It first, It last, F is_before) {
  for (long size = std::distance(first, last); size > 0;) {
    long half = size / 2;
    It middle = std::next(first, half);
    if (is_before(*middle)) {
      first = ++middle;
      size -= half + 1;
    } else {
      size = half;
    }
  }
  return first;
}
template <class It, class T, class Less = less<>>
It lower_bound(It first, It last, const T& value, Less less = Less()) {
  return std::partition_point(first, last, [&](const auto& item) { return less(item, value); });
}
template <class It, class T, class Less = less<>>
It upper_bound(It first, It last, const T& value, Less less = Less()) {
  return std::partition_point(first, last, [&](const auto& item) { return !less(value, item); });
}
template <class It, class T, class Less = less<>>
pair<It, It> equal_range(It first, It last, const T& value, Less less = Less()) {
  return pair<It, It>(std::lower_bound(first, last, value, less),
                      std::upper_bound(first, last, value, less));
}
template <class It, class T, class Less = less<>>
bool binary_search(It first, It last, const T& value, Less less = Less()) {
  first = std::lower_bound(first, last, value, less);
  return first != last && !less(value, *first);
}

template <class A, class B, class Out, class Less = less<>>
Out merge(A a, A a_last, B b, B b_last, Out out, Less less = Less()) {
  while (a != a_last && b != b_last) {
    if (less(*b, *a)) *out++ = *b++;
    else *out++ = *a++;
  }
  return std::copy(b, b_last, std::copy(a, a_last, out));
}

// Walks two sets side by side, and keeps what is only in the first, in both, or only in the second.
template <bool OnlyA, bool Both, bool OnlyB, class A, class B, class Out, class Less>
Out __combine_sets(A a, A a_last, B b, B b_last, Out out, Less less) {
  while (a != a_last || b != b_last) {
    if (b == b_last || (a != a_last && less(*a, *b))) {
      if (OnlyA) *out++ = *a;
      ++a;
    } else if (a == a_last || less(*b, *a)) {
      if (OnlyB) *out++ = *b;
      ++b;
    } else {
      if (Both) *out++ = *a;
      ++a, ++b;
    }
  }
  return out;
}
template <class A, class B, class Out, class Less = less<>>
Out set_union(A a, A a_last, B b, B b_last, Out out, Less less = Less()) {
  return std::__combine_sets<true, true, true>(a, a_last, b, b_last, out, less);
}
template <class A, class B, class Out, class Less = less<>>
Out set_intersection(A a, A a_last, B b, B b_last, Out out, Less less = Less()) {
  return std::__combine_sets<false, true, false>(a, a_last, b, b_last, out, less);
}
template <class A, class B, class Out, class Less = less<>>
Out set_difference(A a, A a_last, B b, B b_last, Out out, Less less = Less()) {
  return std::__combine_sets<true, false, false>(a, a_last, b, b_last, out, less);
}
template <class A, class B, class Out, class Less = less<>>
Out set_symmetric_difference(A a, A a_last, B b, B b_last, Out out, Less less = Less()) {
  return std::__combine_sets<true, false, true>(a, a_last, b, b_last, out, less);
}

}  // namespace std
