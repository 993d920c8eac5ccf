// Irregular work, and kernels that mostly compute.
#include "../common.h"

__global__ void sparse_product(float *y, const float *values, const float *x, int each, unsigned n) {
  float sum = 0;
  for (int k = GLOBAL_INDEX * each; k < (GLOBAL_INDEX + 1) * each; k++) sum += values[k] * x[scramble(k) % n];
  y[GLOBAL_INDEX] = sum;
}

__global__ void nearest(int *labels, const float *points, const float *centres, int count, int dimensions) {
  float least = 1e30f;
  for (int c = 0; c < count; c++) {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float gap = points[GLOBAL_INDEX * dimensions + d] - centres[c * dimensions + d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      labels[GLOBAL_INDEX] = c;
    }
  }
}

__global__ void primes(char *is_prime) {
  int n = GLOBAL_INDEX + 2, divisor = 2;
  while (divisor * divisor <= n && n % divisor != 0) divisor++;
  is_prime[GLOBAL_INDEX] = divisor * divisor > n;
}

__global__ void julia(unsigned char *image, int n) {
  double x = 3.0 * GLOBAL_INDEX / n - 1.5, y = 3.0 * (blockIdx.y * blockDim.y + threadIdx.y) / n - 1.5;
  int round = 0;
  for (; round < 255; round++) {
    double next = x * x - y * y - 0.8;
    y = 2 * x * y + 0.156;
    x = next;
    if (x * x + y * y > 4) break;
  }
  image[(blockIdx.y * blockDim.y + threadIdx.y) * n + GLOBAL_INDEX] = round;
}

__global__ void integrate(double *sums, int steps) {
  double sum = 0, width = 1.0 / steps;
  for (int i = GLOBAL_INDEX; i < steps; i += gridDim.x * blockDim.x) {
    double x = (i + 0.5) * width;
    sum += 4.0 / (1.0 + x * x);
  }
  sums[GLOBAL_INDEX] = sum * width;
}

__global__ void potential(float *grid, const float *atoms, int count) {
  float x = threadIdx.x * 0.1f, y = blockIdx.x * 0.1f, energy = 0;
  for (int n = 0; n < 4 * count; n += 4) {
    float dx = x - atoms[n], dy = y - atoms[n + 1], dz = atoms[n + 2];
    energy += atoms[n + 3] / sqrtf(dx * dx + dy * dy + dz * dz);
  }
  grid[GLOBAL_INDEX] = energy;
}

__global__ void fourier(float *out, const float *signal, int n) {
  float re = 0, im = 0;
  for (int t = 0; t < n; t++) {
    float angle = 6.2831853f * GLOBAL_INDEX * t / n;
    re += signal[t] * cosf(angle);
    im -= signal[t] * sinf(angle);
  }
  out[GLOBAL_INDEX] = sqrtf(re * re + im * im);
}

int main() {
  const int M = 1 << 20;
  sparse_product<<<M / 256, 256>>>(filled<float>(M), filled<float>(12 * M), filled<float>(M), 12, M);
  nearest<<<M / 256, 256>>>(filled<int>(M), filled<float>(6 * M), filled<float>(96), 16, 6);
  primes<<<M / 256, 256>>>(filled<char>(M));
  julia<<<dim3(128, 128), dim3(16, 16)>>>(filled<unsigned char>(4 * M), 2048);
  integrate<<<512, 256>>>(filled<double>(512 * 256), 100 * M);
  potential<<<1024, 256>>>(filled<float>(M), filled<float>(2000), 500);
  fourier<<<16, 128>>>(filled<float>(2048), filled<float>(2048), 2048);
}
