// Filters on an image of 4,096 × 4,096.
#include "../common.h"

#define COLUMN (int)GLOBAL_INDEX
#define ROW (int)(blockIdx.y * blockDim.y + threadIdx.y)

__constant__ float weights[25];

__global__ void grey(unsigned char *out, const unsigned char *rgb, int n) {
  int at = ROW * n + COLUMN;
  out[at] = 0.21f * rgb[3 * at] + 0.71f * rgb[3 * at + 1] + 0.07f * rgb[3 * at + 2];
}

__global__ void blur(unsigned char *out, const unsigned char *in, int n) {
  int sum = 0, pixels = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      int y = ROW + dy, x = COLUMN + dx;
      if (y >= 0 && y < n && x >= 0 && x < n) {
        sum += in[y * n + x];
        pixels++;
      }
    }
  out[ROW * n + COLUMN] = sum / pixels;
}

__global__ void convolve(float *out, const float *in, const float *filter, int radius, int n) {
  float sum = 0;
  for (int i = 0; i < 2 * radius + 1; i++)
    for (int j = 0; j < 2 * radius + 1; j++) {
      int y = ROW - radius + i, x = COLUMN - radius + j;
      if (y >= 0 && y < n && x >= 0 && x < n) sum += filter[i * (2 * radius + 1) + j] * in[y * n + x];
    }
  out[ROW * n + COLUMN] = sum;
}

__global__ void convolve_tile(float *out, const float *in, int n) {
  __shared__ float tile[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 28 + tx - 2, y = blockIdx.y * 28 + ty - 2;
  bool is_inside = x >= 0 && x < n && y >= 0 && y < n;
  tile[ty][tx] = is_inside ? in[y * n + x] : 0.0f;
  __syncthreads();
  if (is_inside && tx >= 2 && tx < 30 && ty >= 2 && ty < 30) {
    float sum = 0;
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 5; j++) sum += weights[i * 5 + j] * tile[ty - 2 + i][tx - 2 + j];
    out[y * n + x] = sum;
  }
}

__global__ void relax(float *out, const float *in, int n, bool goes_down) {
  int x = goes_down ? ROW : COLUMN, y = goes_down ? COLUMN : ROW;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[y * n + x] = 0.25f * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}

int main() {
  const int n = 4096;
  dim3 block(16, 16), grid(n / 16, n / 16);
  unsigned char *bytes = filled<unsigned char>(n * n);
  float *in = filled<float>(n * n), *out = filled<float>(n * n);
  grey<<<grid, block>>>(bytes, filled<unsigned char>(3 * n * n), n);
  blur<<<grid, block>>>(filled<unsigned char>(n * n), bytes, n);
  convolve<<<grid, block>>>(out, in, filled<float>(49), 3, n);
  convolve_tile<<<dim3(147, 147), dim3(32, 32)>>>(out, in, n);
  relax<<<grid, block>>>(out, in, n, false);
  relax<<<grid, block>>>(out, in, n, true);
}
