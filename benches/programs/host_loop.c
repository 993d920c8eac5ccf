// A plain host loop, in both C and CUDA: it fills an array, and then sums it with weights many times.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = 100000, rounds = argc > 1 ? atoi(argv[1]) : 400;
  float *a = (float *)malloc(n * sizeof *a);
  double sum = 0;
  for (int i = 0; i < n; i++) a[i] = i % 5 - 1;
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < n; i++) sum += a[i] * (i % 3 + 1);
  printf("%.0f\n", sum);
}
