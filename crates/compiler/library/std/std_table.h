// The index of unordered maps and sets. A bucket's nodes are neighbours in the ring, and they are
// placed as g++ places them, because programs print them in that order.
#pragma once
#include <std_keyed.h>

namespace std {

struct __host__ __hashed_link : __link {
  size_t hash = 0;
};

// The sizes that a table of g++ goes through as it grows from empty.
inline size_t __bucket_count_for(size_t items) {
  static const size_t primes[] = {13,    29,     59,     127,    257,     541,     1109,
                                  2357,  5087,   10273,  20753,  42043,   85229,   172933,
                                  351061, 712697, 1447153, 2938679, 5967347, 12117689};
  for (size_t prime : primes)
    if (prime >= items) return prime;
  return 2 * items + 1;
}

template <class Items, class Hash, class Same>
struct __host__ __table {
  using Key = typename Items::Key;
  using Node = __node<__hashed_link, typename Items::Item>;
  using Rule = Hash;
  static constexpr bool adds_in_front = true;

  __link* end = new __link;
  // The first node of each bucket, or null.
  vector<__link*> buckets;
  mutable Hash rule;

  explicit __table(const Hash& hash) : rule(hash) {}
  ~__table() { delete end; }
  void swap(__table& other) { std::swap(end, other.end); buckets.swap(other.buckets); }
  size_t capacity() const { return buckets.size(); }

  static const Key& key_of(__link* node) { return Items::key(static_cast<Node*>(node)->value); }
  size_t bucket_of(__link* node) const { return static_cast<Node*>(node)->hash % capacity(); }
  __link* next_in_bucket(__link* node) const {
    return node->after != end && bucket_of(node->after) == bucket_of(node) ? node->after : nullptr;
  }
  __link* find(const Key& key) const {
    if (buckets.empty()) return end;
    for (__link* node = buckets[rule(key) % capacity()]; node; node = next_in_bucket(node))
      if (Same()(key_of(node), key)) return node;
    return end;
  }

  void add(Node* node, size_t new_size) {
    reserve(new_size);
    node->hash = rule(key_of(node));
    place(node);
  }
  void remove(__link* node) {
    __link*& first = buckets[bucket_of(node)];
    if (first == node) first = next_in_bucket(node);
    node->leave();
  }
  void place(__link* node) {
    __link*& first = buckets[bucket_of(node)];
    node->join_before(first ? first : end->after);
    first = node;
  }
  void reserve(size_t items) {
    if (items <= capacity()) return;
    buckets.assign(__bucket_count_for(items), nullptr);
    __link* node = end->after;
    end->before = end->after = end;
    while (node != end) place(std::exchange(node, node->after));
  }
};

}  // namespace std
