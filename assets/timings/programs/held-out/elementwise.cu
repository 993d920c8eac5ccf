// One result for each element.
#include "../common.h"

__global__ void axpy(int n, double a, const double *x, double *y) {
  for (int i = GLOBAL_INDEX; i < n; i += blockDim.x * gridDim.x) y[i] = a * x[i] + y[i];
}

__global__ void reverse(int *out, const int *in, int n) { out[n - 1 - GLOBAL_INDEX] = in[GLOBAL_INDEX]; }

__global__ void gelu(float *out, const float *in) {
  float x = in[GLOBAL_INDEX];
  out[GLOBAL_INDEX] = 0.5f * x * (1.0f + tanhf(0.79788f * (x + 0.044715f * x * x * x)));
}

__device__ float normal(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  float tail = 0.39894f * expf(-0.5f * d * d) * k * (0.31938f + k * (-0.35656f + k * (1.78148f + k * (-1.82126f + k * 1.33027f))));
  return d > 0 ? 1.0f - tail : tail;
}

__global__ void options(float *call, const float *price, const float *strike, const float *years) {
  int i = GLOBAL_INDEX;
  float spread = 0.3f * sqrtf(years[i]), d = (logf(price[i] / strike[i]) + 0.065f * years[i]) / spread;
  call[i] = price[i] * normal(d) - strike[i] * expf(-0.02f * years[i]) * normal(d - spread);
}

__global__ void polynomial(float *values, const float *coefficients, int degree) {
  float x = values[GLOBAL_INDEX], sum = 0;
  for (int k = 0; k <= degree; k++) sum = sum * x + coefficients[k];
  values[GLOBAL_INDEX] = sum;
}

struct Pixel {
  unsigned char r, g, b;
};

__global__ void invert(Pixel *image) {
  Pixel &pixel = image[GLOBAL_INDEX];
  pixel.r = 255 - pixel.r;
  pixel.g = 255 - pixel.g;
  pixel.b = 255 - pixel.b;
}

__global__ void add_matrices(float *c, const float *a, const float *b, int n, int along, int down) {
  int at = GLOBAL_INDEX * along + (blockIdx.y * blockDim.y + threadIdx.y) * down;
  c[at] = a[at] + b[at];
}

int main() {
  const int N = 16 << 20;
  float *a = filled<float>(N), *b = filled<float>(N), *c = filled<float>(N), *d = filled<float>(N);
  double *x = filled<double>(N), *y = filled<double>(N);
  axpy<<<2048, 256>>>(N, 2.0, x, y);
  axpy<<<64, 128>>>(N, 2.0, x, y);
  reverse<<<N / 512, 512>>>((int *)d, (int *)a, N);
  gelu<<<N / 128, 128>>>(d, a);
  options<<<N / 256, 256>>>(d, a, b, c);
  polynomial<<<N / 256, 256>>>(filled<float>(N), filled<float>(64), 63);
  invert<<<N / 256, 256>>>(filled<Pixel>(N));
  add_matrices<<<dim3(128, 128), dim3(32, 32)>>>(d, a, b, 4096, 1, 4096);
  add_matrices<<<dim3(128, 128), dim3(32, 32)>>>(d, a, b, 4096, 4096, 1);
}
