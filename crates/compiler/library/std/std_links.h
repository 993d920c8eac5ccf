// A ring of linked nodes. Lists, maps and sets all keep their items in one, in order.
#pragma once
#include <vector>

namespace std {

struct __host__ __link {
  __link* before;
  __link* after;

  __link() : before(this), after(this) {}
  void join_before(__link* place) {
    before = place->before;
    after = place;
    before->after = after->before = this;
  }
  void leave() {
    before->after = after;
    after->before = before;
  }
};

// `Link` is `__link`, or derives from it to add what a tree or a table needs.
template <class Link, class T>
struct __host__ __node : Link {
  T value;
  template <class... A> __node(A&&... arguments) : value(std::forward<A>(arguments)...) {}
};

template <class Node, class T>
struct __host__ __linked_iterator : iterator<bidirectional_iterator_tag, remove_const_t<T>, long, T*, T&> {
  using Self = __linked_iterator;
  __link* _at;

  __linked_iterator() : _at(nullptr) {}
  explicit __linked_iterator(__link* at) : _at(at) {}
  template <class U> __linked_iterator(const __linked_iterator<Node, U>& other) : _at(other._at) {}

  T& operator*() const { return static_cast<Node*>(_at)->value; }
  T* operator->() const { return &**this; }
  Self& operator++() { _at = _at->after; return *this; }
  Self& operator--() { _at = _at->before; return *this; }
  Self operator++(int) { Self old = *this; ++*this; return old; }
  Self operator--(int) { Self old = *this; --*this; return old; }
  template <class It> bool operator==(const It& other) const { return _at == other._at; }
  template <class It> bool operator!=(const It& other) const { return _at != other._at; }
};

}  // namespace std
