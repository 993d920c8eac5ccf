// printf, scanf, strtod and their kin.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main() {
  printf("[%5d|%-5d|%05d|%+d|% d|%.3d|%8.3d|%.0d|%*d|%-*d]\n", 42, 42, -42, 42, 42, 7, -7, 0, 4, 1, -4, 2);
  printf("[%u|%x|%#X|%#o|%#x|%hhd|%hu|%ld|%llu|%zu]\n", -1, 255, 255, 8, 0, 300, 70000, -5L, -1ULL, sizeof(int));
  printf("[%c|%3c|%s|%.2s|%-6s|%6.2s|%%|%p]\n", 'a', 'b', "text", "text", "text", "text", (void *)0);
  double values[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, 1e-5, 0.0001, 123456.5, 9999995.0, 1e21, 5e-324, INFINITY, NAN};
  for (double v : values) printf("%f %.0f %#.0f %e %.2E %g %#g %.10g %+08.2f %-9.1f| %a %.1a\n", v, v, v, v, v, v, v, v, v, v, v, v);
  printf("%.30f %.20g\n", 0.1, 1.0f / 3);
  char text[8];
  printf("%d %s\n", snprintf(text, sizeof text, "%s-%d", "longer", 1234), text);

  int a = 0, b = 0, used = 0;
  float f = 0;
  double d = 0;
  char word[16], rest[16], letter = 0;
  int read = sscanf(" 12,0x1f 2.5e1 -.5 word:rest of it\n", "%d,%i %f %lf %[^:]:%4s%c%n", &a, &b, &f, &d, word, rest, &letter, &used);
  printf("%d: %d %d %g %g %s %s '%c' %d\n", read, a, b, f, d, word, rest, letter, used);
  printf("%d %d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a), sscanf("1 x", "%d %d", &a, &b));
  read = sscanf("12345 skip 7", "%2d%*d %*s %d", &a, &b);
  printf("%d %d %d\n", read, a, b);

  const char *numbers[] = {"  -12abc", "0x1Fg", "0x", "017", "1e3", "1e", ".5.", "0x1.8p1", "-inf", "none", "99999999999999999999", "1e999"};
  for (const char *number : numbers) {
    char *end_whole, *end_real;
    errno = 0;
    long whole = strtol(number, &end_whole, 0);
    double real = strtod(number, &end_real);
    printf("%ld %d %g %d %lu %d\n", whole, (int)(end_whole - number), real, (int)(end_real - number), strtoul(number, 0, 10), errno == ERANGE);
  }
}
