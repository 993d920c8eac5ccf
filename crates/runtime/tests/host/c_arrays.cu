#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ROWS 3
#define COLS 4

int table[] = {2, 3, 5, 7, 11,};
float zeros[5];
int *middle = &table[2];
const char *names[] = {"ada", "grace", "edsger"};
static const int mask[3][3] = {{1, 2}, {3}, {4, 5, 6}};

void show(int m[][COLS], int rows) {
  for (int r = 0; r < rows; r++) {
    for (int c = 0; c < COLS; c++) printf("%3d", *(*(m + r) + c));
    printf("\n");
  }
}
void allocate(double **p, size_t n) { *p = (double *)calloc(n, sizeof **p); }
int length(const int a[10]) { return sizeof(a + 0); }

int main() {
  int m[ROWS][COLS] = {1, 2, 3, 4, 5, 6};
  int (*row)[COLS] = m + 1;
  (*row)[3] = 9; row[1][0] = -1;
  show(m, ROWS);
  printf("%zu %zu %zu %d\n", sizeof m, sizeof m[0], sizeof(table) / sizeof(*table), length(table));
  int *p = table, *end = table + 5;
  *p++ += 10; ++*p; (*p)++; *++p = 0;
  printf("%d %d %d %td %d %d\n", table[0], table[1], *middle, end - p, p < end, 3[table]);
  printf("%d %d %g %s %c\n", middle[-1], mask[1][0] + mask[1][1] + mask[2][2], zeros[4], names[1] + 2, *names[2]);

  float **grid = (float **)malloc(ROWS * sizeof(float *));
  for (int r = 0; r < ROWS; r++) {
    grid[r] = (float *)malloc(sizeof(float) * COLS);
    for (int c = 0; c < COLS; c++) grid[r][c] = r + c / 10.f;
  }
  printf("%.1f\n", grid[2][3]);
  for (int r = 0; r < ROWS; r++) free(grid[r]);
  free(grid);

  double *d;
  allocate(&d, 4);
  d[1] = 2.5;
  d = (double *)realloc(d, 100 * sizeof(double));
  printf("%g %g\n", d[0], d[1]);
  free(d);

  int n = table[3];
  int squares[n];
  for (int i = 0; i < n; i++) squares[i] = i * i;
  printf("%d %zu\n", squares[n - 1], sizeof squares);
  unsigned word = 0x11223344;
  unsigned char *bytes = (unsigned char *)&word;
  void *any = bytes + 2;
  printf("%x %x\n", bytes[0], *(unsigned short *)any);
  int cube[2][3][4];
  memset(cube, 0xff, sizeof cube);
  cube[1][2][3] = 8;
  printf("%d %d\n", (&cube[0][0][0])[23], cube[0][1][1]);
  int (*heap)[COLS] = new int[n][COLS]();
  heap[6][3] = 4;
  printf("%d %d\n", heap[6][3], heap[6][2]);
  delete[] heap;
}
