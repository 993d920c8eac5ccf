// Kernels over matrices and volumes.
#include "../common.h"

#define COLUMN (int)GLOBAL_INDEX
#define ROW (int)(blockIdx.y * blockDim.y + threadIdx.y)

__global__ void heat(float *out, const float *in, int n) {
  int x = COLUMN, y = ROW, z = blockIdx.z * blockDim.z + threadIdx.z, at = (z * n + y) * n + x;
  if (x >= 1 && x < n - 1 && y >= 1 && y < n - 1 && z >= 1 && z < n - 1)
    out[at] = 0.4f * in[at] + 0.1f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n]);
}

__global__ void life(unsigned char *next, const unsigned char *now, int n) {
  int around = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx || dy) around += now[(ROW + dy + n) % n * n + (COLUMN + dx + n) % n];
  next[ROW * n + COLUMN] = around == 3 || (around == 2 && now[ROW * n + COLUMN]);
}

__global__ void column_sums(float *sums, const float *m, int n) {
  float sum = 0;
  for (int row = 0; row < n; row++) sum += m[row * n + COLUMN];
  sums[COLUMN] = sum;
}

__global__ void transpose(double *out, const double *in, int n) { out[COLUMN * n + ROW] = in[ROW * n + COLUMN]; }

__global__ void transpose_by_reads(double *out, const double *in, int n) { out[ROW * n + COLUMN] = in[COLUMN * n + ROW]; }

__global__ void product(const double *a, const double *b, double *c, int n) {
  double sum = 0;
  for (int k = 0; k < n; k++) sum += a[ROW * n + k] * b[k * n + COLUMN];
  c[ROW * n + COLUMN] = sum;
}

__global__ void times_transposed(const float *a, const float *b, float *c, int n) {
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[ROW * n + k] * b[COLUMN * n + k];
  c[ROW * n + COLUMN] = sum;
}

__global__ void shortest_paths(int *d, int n, int via) {
  int around = d[ROW * n + via] + d[via * n + COLUMN];
  if (around < d[ROW * n + COLUMN]) d[ROW * n + COLUMN] = around;
}

int main() {
  const int N = 16 << 20;
  dim3 block(16, 16);
  heat<<<dim3(32, 32, 32), dim3(8, 8, 8)>>>(filled<float>(N), filled<float>(N), 256);
  heat<<<dim3(4, 64, 256), dim3(64, 4, 1)>>>(filled<float>(N), filled<float>(N), 256);
  life<<<dim3(256, 256), block>>>(filled<unsigned char>(N), filled<unsigned char>(N, 0), 4096);
  column_sums<<<16, 256>>>(filled<float>(4096), filled<float>(N), 4096);
  transpose<<<dim3(256, 256), block>>>(filled<double>(N), filled<double>(N), 4096);
  transpose_by_reads<<<dim3(256, 256), block>>>(filled<double>(N), filled<double>(N), 4096);
  product<<<dim3(20, 80), dim3(32, 8)>>>(filled<double>(640 * 640), filled<double>(640 * 640), filled<double>(640 * 640), 640);
  times_transposed<<<dim3(40, 40), block>>>(filled<float>(640 * 640), filled<float>(640 * 640), filled<float>(640 * 640), 640);
  shortest_paths<<<dim3(256, 256), block>>>(filled<int>(N, 1), 4096, 5);
}
