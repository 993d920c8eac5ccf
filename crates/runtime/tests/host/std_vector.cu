#include <iostream>
#include <string>
#include <vector>
using std::cout;
using std::vector;

template <typename T> void print(const vector<T>& v) {
  for (const auto& x : v) cout << x << " ";
  cout << "(" << v.size() << ")\n";
}
struct Particle { float x, mass = 1; Particle() : x(0) {} Particle(float x, float mass) : x(x), mass(mass) {} };
struct Plain { int a; double b; };
vector<int> squares(int n) { vector<int> v; for (int i = 0; i < n; i++) v.push_back(i * i); return v; }

int main() {
  vector<int> a(3), b(3, 7), c{3, 7}, d = squares(6), e(d.begin() + 2, d.end()), none;
  print(a); print(b); print(c); print(d); print(e); print(none);
  cout << d.capacity() << " " << d.front() << " " << d.back() << " " << d.at(2) << " " << *d.data() << " " << none.empty() << "\n";
  d.insert(d.begin() + 1, -1); d.insert(d.end(), b.begin(), b.end()); d.insert(d.begin(), 2, 8); d.insert(d.begin() + 3, {5, 6});
  print(d);
  d.erase(d.begin()); d.erase(d.begin() + 2, d.end() - 3); d.pop_back(); d.push_back(d[0]);
  print(d);
  d.resize(7); d.resize(9, d[0]); print(d);
  for (vector<int>::iterator it = d.begin(); it != d.end();) it = *it == 0 ? d.erase(it) : it + 1;
  for (auto it = d.rbegin(); it != d.rend(); ++it) cout << *it << ",";
  a = b; b[0] = 1; c = {1, 2, 3}; e.assign(2, 4); a.swap(e); none = std::move(c);
  cout << (a == e) << (b < e) << (a != b) << c.size() << none.size() << "\n";

  vector<vector<float>> grid(2, vector<float>(3, 0.5f));
  grid[1][2] = 9; grid.push_back({1, 2}); grid.emplace_back(1); grid.insert(grid.begin(), grid[2]);
  for (auto& row : grid) print(row);
  vector<std::string> words = {"one", "two"};
  words.emplace_back(3, 'x'); words.insert(words.begin(), "zero"); words.erase(words.begin() + 1); words.resize(4);
  print(words);
  vector<Particle> ps(2);
  ps.emplace_back(2, 3); ps.push_back({4, 5});
  vector<Plain> plain(2);
  plain.push_back({1, 2.5});
  cout << ps[1].mass << ps[2].x << ps.back().mass << " " << plain[1].b << plain[2].b << "\n";
  vector<bool> seen(100, false);
  seen[3] = true;
  vector<double> wide(b.begin(), b.end()), many(1000, 0.25);
  wide.reserve(50);
  cout << seen[3] << seen[99] << " " << wide[1] / 2 << " " << wide.capacity() << " " << many[999] << "\n";
}
