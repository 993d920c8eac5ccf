// The yardstick for matmul.cu: three naive matrix products of the same size. Argument: width.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256;
  float *a = malloc(n * n * sizeof *a), *b = malloc(n * n * sizeof *b), *c = malloc(n * n * sizeof *c);
  for (int i = 0; i < n * n; i++) a[i] = i % 5 - 1, b[i] = i % 7 - 2;
  for (int product = 0; product < 3; product++) {
    for (int row = 0; row < n; row++)
      for (int col = 0; col < n; col++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
      }
    double checksum = 0;
    for (int i = 0; i < n * n; i++) checksum += c[i] * (i % 3 + 1);
    printf("%.0f\n", checksum);
  }
}
