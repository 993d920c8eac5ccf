// The index of ordered maps and sets. It is a treap: a search tree that stays shallow because it is
// also a heap of random priorities.
#pragma once
#include <std_keyed.h>

namespace std {

struct __host__ __branch : __link {
  __branch* parent = nullptr;
  __branch* child[2] = {nullptr, nullptr};
  unsigned priority = 0;
};

template <class Items, class Less>
struct __host__ __tree {
  using Key = typename Items::Key;
  using Node = __node<__branch, typename Items::Item>;
  using Rule = Less;
  static constexpr bool adds_in_front = false;

  // The root is the left child of `end`, so every node has a parent.
  __branch* end = new __branch;
  mutable Less rule;

  explicit __tree(const Less& less) : rule(less) { end->priority = 1; }
  ~__tree() { delete end; }
  void swap(__tree& other) { std::swap(end, other.end); }

  static const Key& key_of(__branch* node) { return Items::key(static_cast<Node*>(node)->value); }
  // The first node whose key is not below `key`, or that is above it.
  __branch* bound(const Key& key, bool above) const {
    __branch* found = end;
    for (__branch* node = end->child[0]; node;) {
      bool too_low = above ? !rule(key, key_of(node)) : rule(key_of(node), key);
      if (!too_low) found = node;
      node = node->child[too_low];
    }
    return found;
  }
  __branch* find(const Key& key) const {
    __branch* found = bound(key, false);
    return found == end || rule(key, key_of(found)) ? end : found;
  }

  void add(__branch* node, size_t) {
    __branch* after = bound(key_of(node), true);
    node->join_before(after);
    // Of two neighbours in order, one always has a free place on the side of the other.
    bool side = after->child[0] != nullptr;
    node->parent = side ? static_cast<__branch*>(node->before) : after;
    node->parent->child[side] = node;
    node->priority = next_priority();
    while (node->parent != end && node->parent->priority < node->priority) lift(node);
  }
  void remove(__branch* node) {
    while (node->child[0] && node->child[1])
      lift(node->child[node->child[0]->priority < node->child[1]->priority]);
    replace(node, node->child[node->child[0] == nullptr]);
    node->leave();
  }

  // A xorshift generator. `end` needs no priority, so its field holds the state.
  unsigned next_priority() {
    unsigned x = end->priority;
    x ^= x << 13, x ^= x >> 17, x ^= x << 5;
    return end->priority = x;
  }
  static void replace(__branch* old, __branch* node) {
    old->parent->child[old->parent->child[1] == old] = node;
    if (node) node->parent = old->parent;
  }
  // Rotates a node above its parent.
  static void lift(__branch* node) {
    __branch* parent = node->parent;
    bool side = parent->child[1] == node;
    __branch* between = node->child[!side];
    replace(parent, node);
    parent->child[side] = between;
    if (between) between->parent = parent;
    node->child[!side] = parent;
    parent->parent = node;
  }
};

}  // namespace std
