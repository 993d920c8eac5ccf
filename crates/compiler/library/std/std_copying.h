// Copying, filling and comparing ranges. The containers build on these.
#pragma once
#include <iterator>
#include <std_operators.h>

namespace std {

// One call of the C library replaces a loop, which the interpreter would run step by step.
template <class In, class Out> constexpr bool __copies_as_bytes =
    is_pointer_v<Out> && (is_same_v<In, Out> || is_same_v<In, const remove_pointer_t<Out>*>) &&
    __is_trivially_copyable(remove_pointer_t<Out>);

template <class In, class Out> Out copy(In first, In last, Out out) {
  if constexpr (__copies_as_bytes<In, Out>) {
    if (first != last) memmove(out, first, (last - first) * sizeof *out);
    return out + (last - first);
  } else {
    for (; first != last; ++first, ++out) *out = *first;
    return out;
  }
}
template <class In, class Out> Out copy_n(In first, long count, Out out) {
  if constexpr (__copies_as_bytes<In, Out>) {
    return std::copy(first, first + count, out);
  } else {
    for (; count > 0; ++out) {
      *out = *first;
      if (--count > 0) ++first;  // A stream must not be read past the last item.
    }
    return out;
  }
}
template <class In, class Out> Out copy_backward(In first, In last, Out end) {
  while (first != last) *--end = *--last;
  return end;
}
template <class In, class Out> Out move(In first, In last, Out out) {
  if constexpr (__copies_as_bytes<In, Out>) {
    return std::copy(first, last, out);
  } else {
    for (; first != last; ++first, ++out) *out = std::move(*first);
    return out;
  }
}
template <class In, class Out> Out move_backward(In first, In last, Out end) {
  if constexpr (__copies_as_bytes<In, Out>) {
    Out start = end - (last - first);
    std::copy(first, last, start);
    return start;
  } else {
    while (first != last) *--end = std::move(*--last);
    return end;
  }
}

// Repeats `items[0]` up to `items[count - 1]`, doubling the filled part each time.
template <class T> void __repeat_first(T* items, size_t count) {
  for (size_t done = 1; done < count; done *= 2)
    memcpy(items + done, items, (done < count - done ? done : count - done) * sizeof(T));
}
template <class It, class T> void fill(It first, It last, const T& value) {
  if constexpr (__copies_as_bytes<It, It>) {
    const long worth_a_call = 32;
    if (last - first > worth_a_call) {
      *first = value;
      return std::__repeat_first(first, last - first);
    }
  }
  for (; first != last; ++first) *first = value;
}
template <class Out, class T> Out fill_n(Out out, long count, const T& value) {
  if constexpr (is_pointer_v<Out>) {
    if (count <= 0) return out;
    std::fill(out, out + count, value);
    return out + count;
  } else {
    for (; count > 0; --count, ++out) *out = value;
    return out;
  }
}

template <class A, class B> void iter_swap(A a, B b) { swap(*a, *b); }
template <class A, class B> B swap_ranges(A first, A last, B other) {
  for (; first != last; ++first, ++other) std::iter_swap(first, other);
  return other;
}
template <class It> void reverse(It first, It last) {
  for (; first != last && first != --last; ++first) std::iter_swap(first, last);
}
template <class It> It rotate(It first, It middle, It last) {
  It moved_first = std::next(first, std::distance(middle, last));
  std::reverse(first, middle);
  std::reverse(middle, last);
  std::reverse(first, last);
  return moved_first;
}

template <class A, class B, class Same = equal_to<>>
pair<A, B> mismatch(A first, A last, B other, Same same = Same()) {
  while (first != last && same(*first, *other)) ++first, ++other;
  return pair<A, B>(first, other);
}
template <class A, class B, class Same = equal_to<>>
bool equal(A first, A last, B other, Same same = Same()) {
  return std::mismatch(first, last, other, same).first == last;
}
template <class A, class B, class Same = equal_to<>>
bool equal(A first, A last, B other, B other_last, Same same = Same()) {
  return std::distance(first, last) == std::distance(other, other_last) &&
         std::mismatch(first, last, other, same).first == last;
}
template <class A, class B, class Less = less<>>
bool lexicographical_compare(A first, A last, B other, B other_last, Less less = Less()) {
  for (; other != other_last; ++first, ++other) {
    if (first == last || less(*first, *other)) return true;
    if (less(*other, *first)) return false;
  }
  return false;
}

// Throws what `at` throws for an index past the end.
__host__ inline void __past_the_end(const char* function, size_t index, size_t size) {
  char message[128];
  snprintf(message, sizeof message, "%s: the index is %zu, but the size is %zu", function, index,
           size);
  __throw("std::out_of_range", message);
}

}  // namespace std
