// Products of vectors and matrices, as courses write them.
#include "../common.h"

__global__ void dot(const float *a, const float *b, float *parts, int n) {
  __shared__ float cache[256];
  float sum = 0;
  for (int i = GLOBAL_INDEX; i < n; i += blockDim.x * gridDim.x) sum += a[i] * b[i];
  cache[threadIdx.x] = sum;
  __syncthreads();
  for (int half = blockDim.x / 2; half != 0; half /= 2) {
    if (threadIdx.x < half) cache[threadIdx.x] += cache[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = cache[0];
}

__global__ void row_for_a_thread(const float *m, const float *x, float *y, int n) {
  int row = GLOBAL_INDEX;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += m[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void row_for_a_warp(const float *m, const float *x, float *y, int n) {
  int row = GLOBAL_INDEX / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32) sum += m[row * n + k] * x[k];
  for (int offset = 16; offset > 0; offset >>= 1) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (lane == 0) y[row] = sum;
}

__global__ void sum_in_memory(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = GLOBAL_INDEX;
  for (int k = 0; k < n; k++) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

template <typename T, int TILE>
__global__ void tiles(const T *a, const T *b, T *c, int n) {
  __shared__ T left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  T sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// Each thread keeps 4 × 4 results in registers.
__global__ void in_registers(const float *a, const float *b, float *c, int n) {
  __shared__ float left[64][16], right[16][64];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  float sums[4][4] = {};
  for (int start = 0; start < n; start += 16) {
    for (int i = 0; i < 4; i++) {
      left[y + 16 * i][x] = a[(blockIdx.y * 64 + y + 16 * i) * n + start + x];
      right[y][x + 16 * i] = b[(start + y) * n + blockIdx.x * 64 + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++) {
      float row[4];
      for (int j = 0; j < 4; j++) row[j] = right[k][x * 4 + j];
      for (int i = 0; i < 4; i++) {
        float factor = left[y * 4 + i][k];
        for (int j = 0; j < 4; j++) sums[i][j] += factor * row[j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + y * 4 + i) * n + blockIdx.x * 64 + x * 4 + j] = sums[i][j];
}

int main() {
  const int M = 1 << 20;
  float *m = filled<float>(16 * M), *other = filled<float>(16 * M), *x = filled<float>(4096), *y = filled<float>(4096);
  dot<<<1024, 256>>>(m, other, y, 16 * M);
  row_for_a_thread<<<32, 128>>>(m, x, y, 4096);
  row_for_a_warp<<<1024, 128>>>(m, x, y, 4096);
  float *a = filled<float>(M), *b = filled<float>(M), *c = filled<float>(M);
  sum_in_memory<<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, 512);
  tiles<float, 8><<<dim3(128, 128), dim3(8, 8)>>>(a, b, c, 1024);
  tiles<float, 32><<<dim3(32, 32), dim3(32, 32)>>>(a, b, c, 1024);
  tiles<double, 16><<<dim3(48, 48), dim3(16, 16)>>>(filled<double>(M), filled<double>(M), filled<double>(M), 768);
  in_registers<<<dim3(16, 16), 256>>>(a, b, c, 1024);
}
