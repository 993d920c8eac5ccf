#include <cstdio>
#include <utility>

struct Noisy {
  int id;
  Noisy(int id = 0) : id(id) { printf("make%d ", id); }
  Noisy(const Noisy& o) : id(o.id + 10) { printf("copy%d ", id); }
  Noisy(Noisy&& o) noexcept : id(o.id) { o.id = -1; printf("move%d ", id); }
  Noisy& operator=(const Noisy& o) { id = o.id; printf("assign%d ", id); return *this; }
  Noisy& operator=(Noisy&& o) { id = o.id; o.id = -1; printf("take%d ", id); return *this; }
  ~Noisy() { printf("end%d ", id); }
};
struct Two { Noisy first{1}, second; Two() : second(2) { printf("two "); } };

Noisy make(int id) { return Noisy(id); }
Noisy named(int id) { Noisy n(id); n.id++; return n; }
Noisy either(bool first) { Noisy a(1), b(2); if (first) return a; return b; }
void never() { static Noisy unused(60); }
int by_value(Noisy n) { return n.id; }
int by_reference(const Noisy& n) { return n.id; }
int early(int n) {
  Noisy outer(1);
  for (int i = 0; i < 3; i++) {
    Noisy inner(20 + i);
    if (i == 0) continue;
    if (i == n) return inner.id;
    if (i == 2) break;
  }
  return 0;
}
Noisy global(99);

int main() {
  puts("");
  { Noisy a(1), b = a, c = std::move(a); b = c; c = make(5); } puts("");
  { Noisy a = make(3); by_value(a); by_value(make(4)); by_reference(6); } puts("");
  { Noisy a = named(7); a = named(2); named(4); either(true); either(false); } puts("");
  { const Noisy& kept = make(8); printf("alive%d ", kept.id); } puts("");
  { Two t; Two u = t; u = t; Two w = std::move(t); } puts("");
  early(1); puts("");
  early(5); puts("");
  { Noisy* p = new Noisy(4); delete p; p = new Noisy[2]; p[1].id = 1; delete[] p; p = nullptr; delete p; } puts("");
  { Noisy list[3] = {1, 2}; } puts("");
  { bool yes = global.id > 0; yes || by_reference(1); yes && by_reference(2); Noisy n = yes ? make(3) : make(4); } puts("");
  for (int i = 0; i < 2; i++) { static Noisy once(50); }
  puts("");
}
