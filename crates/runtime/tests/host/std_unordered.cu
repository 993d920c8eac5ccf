#include <cstdlib>
#include <iostream>
#include <string>
#include <unordered_map>
#include <unordered_set>

struct Cell { int x, y; bool operator==(const Cell& o) const { return x == o.x && y == o.y; } };
namespace std {
template <> struct hash<Cell> { size_t operator()(const Cell& c) const { return hash<int>()(c.x) * 31 + c.y; } };
}

int main() {
  std::unordered_map<std::string, double> times;
  for (const char* name : {"naive", "coalesced", "tiled", "vectorised", "cublas", "tiled"}) times[name] += 1.5;
  times.erase("naive");
  for (const auto& entry : times) std::cout << entry.first << "=" << entry.second << " ";
  std::cout << (times.find("naive") == times.end()) << times.at("tiled") << "\n";

  std::unordered_map<int, int> histogram;
  for (int i = 0; i < 500; i++) ++histogram[rand() % 1000];
  for (int i = 0; i < 1000; i += 3) histogram.erase(i);
  auto copy = histogram;
  unsigned digest = 0;
  for (auto [value, count] : copy) digest = digest * 31 + value * count;
  std::cout << copy.size() << " " << digest << " " << (copy == histogram) << "\n";

  std::unordered_set<Cell> seen;
  for (int i = 0; i < 10; i++) std::cout << seen.insert({i % 3, i % 2}).second;
  for (Cell c : seen) std::cout << " " << c.x << c.y;
  std::cout << " " << seen.count(Cell{2, 1}) << "\n";
}
