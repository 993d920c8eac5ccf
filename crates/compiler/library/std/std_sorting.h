// Heaps and sorting. Equal items end in the order that g++ leaves them in, because programs print it.
#pragma once
#include <std_copying.h>

namespace std {

// Puts `value` in the hole, or above it as far as `top`.
template <class It, class T, class Less>
void __sift_up(It heap, long hole, long top, T& value, Less& less) {
  while (hole > top && less(heap[(hole - 1) / 2], value)) {
    heap[hole] = std::move(heap[(hole - 1) / 2]);
    hole = (hole - 1) / 2;
  }
  heap[hole] = std::move(value);
}
// Moves the hole at `top` down to a leaf, and lets `value` rise from there.
template <class It, class T, class Less>
void __sift_down(It heap, long top, long size, T value, Less& less) {
  long hole = top;
  for (long child; (child = 2 * hole + 1) < size; hole = child) {
    if (child + 1 < size && !less(heap[child + 1], heap[child])) ++child;
    heap[hole] = std::move(heap[child]);
  }
  std::__sift_up(heap, hole, top, value, less);
}
template <class It, class Less> void __swap_with_top(It heap, long size, It outside, Less& less) {
  auto value = std::move(*outside);
  *outside = std::move(*heap);
  std::__sift_down(heap, 0, size, std::move(value), less);
}

template <class It, class Less = less<>> void push_heap(It first, It last, Less less = Less()) {
  auto value = std::move(last[-1]);
  std::__sift_up(first, last - first - 1, 0, value, less);
}
template <class It, class Less = less<>> void pop_heap(It first, It last, Less less = Less()) {
  if (last - first > 1) std::__swap_with_top(first, last - first - 1, last - 1, less);
}
template <class It, class Less = less<>> void make_heap(It first, It last, Less less = Less()) {
  long size = last - first;
  for (long top = size / 2 - 1; top >= 0; --top)
    std::__sift_down(first, top, size, std::move(first[top]), less);
}
template <class It, class Less = less<>> void sort_heap(It first, It last, Less less = Less()) {
  for (; last - first > 1; --last) std::pop_heap(first, last, less);
}
template <class It, class Less = less<>>
void partial_sort(It first, It middle, It last, Less less = Less()) {
  if (first == middle) return;
  std::make_heap(first, middle, less);
  for (It at = middle; at != last; ++at)
    if (less(*at, *first)) std::__swap_with_top(first, middle - first, at, less);
  std::sort_heap(first, middle, less);
}

template <class It, class Less> void __insertion_sort(It first, It last, Less& less) {
  if (first == last) return;
  for (It at = first + 1; at != last; ++at) {
    auto value = std::move(*at);
    It hole = at;
    for (; hole != first && less(value, hole[-1]); --hole) *hole = std::move(hole[-1]);
    *hole = std::move(value);
  }
}
template <class It, class Less> It __median(It a, It b, It c, Less& less) {
  if (less(*a, *b)) return less(*b, *c) ? b : less(*a, *c) ? c : a;
  return less(*a, *c) ? a : less(*b, *c) ? c : b;
}
// Hoare's partition around a median of three. No item before the result is above any after it.
template <class It, class Less> It __split(It first, It last, Less& less) {
  std::iter_swap(first, std::__median(first + 1, first + (last - first) / 2, last - 1, less));
  const auto& pivot = *first;
  for (It low = first + 1, high = last;; ++low) {
    while (less(*low, pivot)) ++low;
    do --high;
    while (less(pivot, *high));
    if (!(low < high)) return low;
    std::iter_swap(low, high);
  }
}
// After this many splits the pivots have been poor, and a heap keeps the time to n log n.
inline int __most_splits(long size) {
  int splits = 0;
  for (; size > 1; size /= 2) splits += 2;
  return splits;
}
constexpr long __few_to_sort = 16;

template <class It, class Less> void __quicksort(It first, It last, int splits, Less& less) {
  while (last - first > __few_to_sort) {
    if (splits-- == 0) return std::partial_sort(first, last, last, less);
    It middle = std::__split(first, last, less);
    std::__quicksort(middle, last, splits, less);
    last = middle;
  }
  std::__insertion_sort(first, last, less);
}
template <class It, class Less = less<>> void sort(It first, It last, Less less = Less()) {
  std::__quicksort(first, last, __most_splits(last - first), less);
}
template <class It, class Less = less<>>
void nth_element(It first, It nth, It last, Less less = Less()) {
  if (nth == last) return;
  for (int splits = __most_splits(last - first); last - first > 3; --splits) {
    if (splits == 0) return std::partial_sort(first, nth + 1, last, less);
    It middle = std::__split(first, last, less);
    if (nth < middle) last = middle;
    else first = middle;
  }
  std::__insertion_sort(first, last, less);
}

template <class It, class Less = less<>>
__host__ void inplace_merge(It first, It middle, It last, Less less = Less()) {
  using T = typename iterator_traits<It>::value_type;
  long size = middle - first;
  T* left = static_cast<T*>(malloc(size * sizeof(T)));
  for (long i = 0; i < size; ++i) new (left + i) T(std::move(first[i]));
  for (long i = 0; i < size; ++first) {
    if (middle != last && less(*middle, left[i])) *first = std::move(*middle++);
    else *first = std::move(left[i++]);
  }
  if constexpr (!__is_trivially_copyable(T))
    for (long i = 0; i < size; ++i) left[i].~T();
  free(left);
}
template <class It, class Less = less<>>
__host__ void stable_sort(It first, It last, Less less = Less()) {
  if (last - first <= __few_to_sort) return std::__insertion_sort(first, last, less);
  It middle = first + (last - first) / 2;
  std::stable_sort(first, middle, less);
  std::stable_sort(middle, last, less);
  std::inplace_merge(first, middle, last, less);
}

}  // namespace std
