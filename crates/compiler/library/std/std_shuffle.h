// Drawing a whole number from an engine, and shuffling. Both use the draws as g++ does.
#pragma once
#include <std_copying.h>

namespace std {

// A number from 0 up to and including `most`, each as likely as any other.
template <class Engine> unsigned long __draw_up_to(Engine& engine, unsigned long most) {
  constexpr unsigned long least = Engine::min();
  constexpr unsigned long span = Engine::max() - least;
  if (most == span) return engine() - least;
  if (most > span) {
    for (;;) {
      unsigned long high = (span + 1) * std::__draw_up_to(engine, most / (span + 1));
      unsigned long drawn = high + (engine() - least);
      if (drawn <= most && drawn >= high) return drawn;
    }
  }
  unsigned long choices = most + 1;
  for (;;) {
    unsigned long drawn = engine() - least;
    // With 32 or 64 whole bits, Lemire's method takes the high half of a product.
    if constexpr (span == 0xfffffffful) {
      unsigned long product = drawn * choices;
      unsigned low = product, count = choices;
      if (low >= count || low >= -count % count) return product >> 32;
    } else if constexpr (span == ~0ul) {
      unsigned long low = drawn * choices;
      if (low >= choices || low >= -choices % choices) return __umul64hi(drawn, choices);
    } else {
      unsigned long share = span / choices;
      if (drawn < share * choices) return drawn / share;
    }
  }
}

template <class It, class Engine> void shuffle(It first, It last, Engine&& engine) {
  unsigned long size = last - first, at = 1;
  if (size < 2) return;
  // Where the engine has enough bits, one draw places two items.
  if ((engine.max() - engine.min()) / size >= size) {
    if (size % 2 == 0) std::iter_swap(first + at++, first + std::__draw_up_to(engine, 1));
    for (; at < size; at += 2) {
      unsigned long both = std::__draw_up_to(engine, (at + 1) * (at + 2) - 1);
      std::iter_swap(first + at, first + both / (at + 2));
      std::iter_swap(first + (at + 1), first + both % (at + 2));
    }
  }
  for (; at < size; ++at) std::iter_swap(first + at, first + std::__draw_up_to(engine, at));
}
template <class It, class F> void random_shuffle(It first, It last, F&& draw_below) {
  for (long at = 1; at < last - first; ++at) std::iter_swap(first + at, first + draw_below(at + 1));
}
template <class It> __host__ void random_shuffle(It first, It last) {
  for (long at = 1; at < last - first; ++at) std::iter_swap(first + at, first + rand() % (at + 1));
}

}  // namespace std
