#include <stdio.h>
#include <inttypes.h>

int main() {
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%8.3d] [%i]\n", 42, 42, -42, 42, 42, 7, -7, 0);
  printf("[%x] [%X] [%#x] [%#o] [%08x] [%#010x] [%#x] [%.0d]\n", 255, 255, 255, 8, 0xbeef, 0xbeef, 0, 0);
  printf("[%hhd] [%hu] [%ld] [%llu] [%zu] [%lx] [%u]\n", 200, 70000, -1L, ~0ULL, sizeof(long), -1L, -1);
  printf("[%" PRId64 "] [%" PRIu32 "]\n", INT64_MAX, UINT32_MAX);
  printf("[%f] [%.0f] [%.0f] [%#.0f] [%10.3f] [%-10.1f] [%+010.2f] [%lf]\n", 3.14159, 0.5, 1.5, 2., -3.14159, 2.25, 2.675, 1e15);
  printf("[%e] [%.2E] [%12.0e] [%e]\n", 12345.678, 0.00012, 9.9e99, 0.0);
  printf("[%g] [%g] [%g] [%g] [%g] [%#g] [%.10g] [%G] [%.0g]\n", 100000., 1000000., 0.0001, 0.00001, 999999.5, 1.5, 1 / 3., 1e-10, 25.);
  printf("[%.20f] [%.30e] [%f] [%a]\n", 0.1f, 0.1, 1e30, 0.75);
  printf("[%s] [%10s] [%-10s] [%.2s] [%c] [%3c] [%%]\n", "abc", "abc", "abc", "abc", 'x', 65);
  printf("[%*d] [%-*d] [%.*f] [%*.*s] [%*d]\n", 4, 1, 4, 1, 2, 3.14159, 5, 2, "hello", -4, 1);
  int count = printf("%p %5.1f%%\n", (void *)0, 99.95);
  fprintf(stdout, "%d\n", count);
}
