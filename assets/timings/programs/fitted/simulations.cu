// Kernels that mostly compute, some of them unevenly.
#include "../common.h"

__device__ void attract(float4 own, float4 other, float3 &force) {
  float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
  float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), pull = other.w * inverse * inverse * inverse;
  force.x += dx * pull;
  force.y += dy * pull;
  force.z += dz * pull;
}

__global__ void bodies(const float4 *at, float3 *forces, int n) {
  float3 force = {0, 0, 0};
  for (int j = 0; j < n; j++) attract(at[GLOBAL_INDEX], at[j], force);
  forces[GLOBAL_INDEX] = force;
}

__global__ void bodies_in_tiles(const float4 *at, float3 *forces, int n) {
  __shared__ float4 tile[128];
  float4 own = at[GLOBAL_INDEX];
  float3 force = {0, 0, 0};
  for (int start = 0; start < n; start += 128) {
    tile[threadIdx.x] = at[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; j++) attract(own, tile[j], force);
    __syncthreads();
  }
  forces[GLOBAL_INDEX] = force;
}

__global__ void darts(int *hits, int rounds) {
  unsigned state = scramble(GLOBAL_INDEX);
  int inside = 0;
  for (int r = 0; r < rounds; r++) {
    float x = (state = state * 1664525u + 1013904223u) / 4294967296.0f;
    float y = (state = state * 1664525u + 1013904223u) / 4294967296.0f;
    if (x * x + y * y <= 1.0f) inside++;
  }
  hits[GLOBAL_INDEX] = inside;
}

__global__ void collatz(int *lengths) {
  unsigned long long x = GLOBAL_INDEX + 1;
  int steps = 0;
  for (; x != 1; steps++) x = x % 2 ? 3 * x + 1 : x / 2;
  lengths[GLOBAL_INDEX] = steps;
}

__global__ void triangle(float *out) {
  float x = threadIdx.x;
  for (int r = 0; r < blockIdx.x; r++) x = x * 0.5f + 1.0f;
  out[GLOBAL_INDEX] = x;
}

__global__ void softmax(float *out, const float *in, int width) {
  const float *row = in + (size_t)GLOBAL_INDEX * width;
  float most = row[0], sum = 0;
  for (int k = 1; k < width; k++) most = fmaxf(most, row[k]);
  for (int k = 0; k < width; k++) sum += expf(row[k] - most);
  for (int k = 0; k < width; k++) out[(size_t)GLOBAL_INDEX * width + k] = expf(row[k] - most) / sum;
}

int main() {
  const int M = 1 << 20;
  bodies<<<64, 128>>>(filled<float4>(8192), filled<float3>(8192), 8192);
  bodies_in_tiles<<<64, 128>>>(filled<float4>(8192), filled<float3>(8192), 8192);
  bodies<<<1200, 128>>>(filled<float4>(153600), filled<float3>(153600), 1024);
  bodies_in_tiles<<<2400, 128>>>(filled<float4>(307200), filled<float3>(307200), 1024);
  darts<<<1200, 256>>>(filled<int>(M), 1000);
  collatz<<<M / 256, 256>>>(filled<int>(M));
  triangle<<<4000, 256>>>(filled<float>(M));
  softmax<<<32, 128>>>(filled<float>(4 * M), filled<float>(4 * M), 1024);
}
