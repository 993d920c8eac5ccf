// What maps and sets share, ordered or not. An `Index` (a tree or a hash table) finds the nodes
// and decides their order in the ring.
#pragma once
#include <std_links.h>
#include <tuple>

namespace std {

// How to get the key from a set's item, and from a map's.
template <class K>
struct __set_items {
  using Key = K;
  using Item = const K;
  static const K& key(const K& item) { return item; }
};
template <class K, class V>
struct __map_items {
  using Key = K;
  using Item = pair<const K, V>;
  static const K& key(const Item& item) { return item.first; }
};

template <class Items, class Index, bool Repeats>
class __host__ __keyed {
 protected:
  using Key = typename Items::Key;
  using Item = typename Items::Item;
  using Node = typename Index::Node;
  Index _index;
  size_t _size = 0;

 public:
  using key_type = Key;
  using iterator = __linked_iterator<Node, Item>;
  using const_iterator = __linked_iterator<Node, const Item>;
  __CONTAINER_MEMBERS(remove_const_t<Item>)

  explicit __keyed(const typename Index::Rule& rule) : _index(rule) {}
  __keyed(const __keyed& other) : _index(other._index.rule) { _copy(other); }
  __keyed(__keyed&& other) : _index(other._index.rule) { swap(other); }
  ~__keyed() { clear(); }
  __keyed& operator=(const __keyed& other) {
    if (this != &other) clear(), _copy(other);
    return *this;
  }
  __keyed& operator=(__keyed&& other) { swap(other); return *this; }
  void swap(__keyed& other) { _index.swap(other._index); std::swap(_size, other._size); }

  size_t size() const { return _size; }
  iterator begin() { return iterator(_index.end->after); }
  const_iterator begin() const { return const_iterator(_index.end->after); }
  iterator end() { return iterator(_index.end); }
  const_iterator end() const { return const_iterator(_index.end); }

  iterator find(const Key& key) const { return iterator(_index.find(key)); }
  iterator lower_bound(const Key& key) const { return iterator(_index.bound(key, false)); }
  iterator upper_bound(const Key& key) const { return iterator(_index.bound(key, true)); }
  pair<iterator, iterator> equal_range(const Key& key) const {
    return pair<iterator, iterator>(lower_bound(key), upper_bound(key));
  }
  size_t count(const Key& key) const {
    if constexpr (Repeats) return std::distance(lower_bound(key), upper_bound(key));
    else return find(key) != end();
  }
  void reserve(size_t count) { _index.reserve(count); }

  // Gives the item's place, and also whether it is new if keys can't repeat.
  template <class... A> auto emplace(A&&... arguments) {
    Node* node = new Node(std::forward<A>(arguments)...);
    if constexpr (Repeats) {
      return _add(node);
    } else {
      iterator old = find(Items::key(node->value));
      if (old == end()) return pair<iterator, bool>(_add(node), true);
      delete node;
      return pair<iterator, bool>(old, false);
    }
  }
  auto insert(value_type item) { return emplace(std::move(item)); }
  iterator insert(const_iterator, const value_type& item) {
    if constexpr (Repeats) return emplace(item);
    else return emplace(item).first;
  }
  template <class It> void insert(It first, It last) {
    for (; first != last; ++first) emplace(*first);
  }
  void insert(initializer_list<value_type> items) { insert(items.begin(), items.end()); }

  iterator erase(const_iterator place) {
    iterator after(place._at->after);
    Node* node = static_cast<Node*>(place._at);
    _index.remove(node);
    delete node;
    --_size;
    return after;
  }
  iterator erase(const_iterator first, const_iterator last) {
    while (first != last) first = erase(first);
    return iterator(last._at);
  }
  size_t erase(const Key& key) {
    size_t found = count(key);
    iterator at = find(key);
    for (size_t i = 0; i < found; ++i) at = erase(at);
    return found;
  }
  void clear() { erase(begin(), end()); }

  bool operator==(const __keyed& other) const {
    if (_size != other._size) return false;
    if constexpr (Repeats) return std::equal(begin(), end(), other.begin());
    for (const Item& item : *this) {
      iterator theirs = other.find(Items::key(item));
      if (theirs == other.end() || !(*theirs == item)) return false;
    }
    return true;
  }
  bool operator!=(const __keyed& other) const { return !(*this == other); }
  bool operator<(const __keyed& other) const {
    return std::lexicographical_compare(begin(), end(), other.begin(), other.end());
  }

 protected:
  iterator _add(Node* node) {
    _index.add(node, ++_size);
    return iterator(node);
  }
  // A table puts each new item first, so a copy keeps the order by starting from the end.
  void _copy(const __keyed& other) {
    if constexpr (Index::adds_in_front) {
      _index.reserve(other._index.capacity());
      insert(other.rbegin(), other.rend());
    } else {
      insert(other.begin(), other.end());
    }
  }
};

// The members that only a map with unique keys has.
template <class K, class V, class Index>
class __host__ __dictionary : public __keyed<__map_items<K, V>, Index, false> {
  using Base = __keyed<__map_items<K, V>, Index, false>;

 public:
  using mapped_type = V;

  explicit __dictionary(const typename Index::Rule& rule) : Base(rule) {}
  V& operator[](const K& key) { return try_emplace(key).first->second; }
  V& at(const K& key) const {
    auto place = this->find(key);
    if (place == this->end()) __throw("std::out_of_range", "map::at");
    return place->second;
  }
  template <class... A> pair<typename Base::iterator, bool> try_emplace(const K& key, A&&... a) {
    auto place = this->find(key);
    if (place != this->end()) return {place, false};
    return {this->_add(new typename Index::Node(key, V(std::forward<A>(a)...))), true};
  }
  pair<typename Base::iterator, bool> insert_or_assign(const K& key, V value) {
    auto result = try_emplace(key, std::move(value));
    if (!result.second) result.first->second = std::move(value);
    return result;
  }
};

}  // namespace std

// The constructors of a map or a set, whose base is `Base`.
#define __KEYED_CONSTRUCTORS(Name, Rule)                                                  \
  Name() : Base(Rule()) {}                                                                \
  explicit Name(const Rule& rule) : Base(rule) {}                                         \
  Name(initializer_list<typename Base::value_type> items) : Base(Rule()) {                \
    this->insert(items.begin(), items.end());                                             \
  }                                                                                       \
  template <class It> Name(It first, It last) : Base(Rule()) { this->insert(first, last); }
