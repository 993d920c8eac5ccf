#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

uint32_t fnv(const char* s) {
  uint32_t h = 2166136261u;
  while (*s) h = (h ^ *s++) * 16777619;
  return h;
}
uint64_t xorshift(uint64_t& x) { x ^= x << 13; x ^= x >> 7; return x ^= x << 17; }

int main() {
  unsigned u = 0; u--;
  unsigned char byte = 250; byte += 10;
  signed char tiny = 127; tiny++;
  short s = 40000;
  uint16_t w = 65535;
  printf("%u %d %d %d %d %d\n", u, byte, tiny, s, w + 1, (uint16_t)(w + 1));
  int minus = -7, two = 2;
  printf("%d %d %d %d %u %u\n", minus / two, minus % two, 7 % -two, minus >> 1, minus / 2u, (unsigned)minus >> 28);
  printf("%d %d %d %d\n", minus < 1u, minus < 1L, minus < sizeof(int), (long)minus < u);
  int big = 100000;
  printf("%lld %llu %lu\n", (long long)big * big, 1ULL << 63, (size_t)minus);
  printf("%u %ld %ld\n", (unsigned)big * big, (long)(unsigned)minus, (long)u + 1);
  printf("%d %d %ld %lu %d\n", INT_MAX, INT_MIN, LONG_MIN, ULONG_MAX, CHAR_MIN);
  printf("%d %d %d %d\n", 0x7f, 017, 0b1010, 1'000'000);
  printf("%zu %zu %zu %zu %zu %zu\n", sizeof(2147483648), sizeof(0x80000000), sizeof('a'), sizeof(byte + byte), sizeof(1 ? 1 : 1.0), sizeof(true));
  printf("%x %x %x\n", ~byte, byte << 24 >> 4, -u);
  uint64_t state = 88172645463325252ull;
  xorshift(state);
  printf("%u %lu\n", fnv("blockwave"), xorshift(state));
  int8_t a = -128; int64_t b = a; uint8_t c = a; a >>= 2; c >>= 2;
  printf("%ld %d %d %d %ld\n", b, a, c, abs(minus), labs(-5000000000L));
  bool flag = 256; flag += 1;
  printf("%d %d %d\n", flag, true + true, (bool)0.1);
  printf("%d %d %d\n", __builtin_popcount(0xf0f0), __builtin_clz(1000), __builtin_ctz(96));
  unsigned long long huge = -1; huge /= 10;
  printf("%llu %llu %d\n", huge, huge % 1000, (int)huge);
}
