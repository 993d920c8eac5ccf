// L2 and main memory: streams, gathers, scatters, and too few warps to hide the wait.
#include <initializer_list>

#include "../common.h"

template <typename T>
__global__ void copy(T *out, const T *in) { out[GLOBAL_INDEX] = in[GLOBAL_INDEX]; }

__global__ void fill(float *out, int n) {
  for (int i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = i;
}

__global__ void sum(float *out, const float *in, int n) {
  float total = 0;
  for (int i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x) total += in[i];
  out[GLOBAL_INDEX] = total;
}

__global__ void add(float *x, float *y, int n) {
  for (int i = GLOBAL_INDEX; i < n; i += gridDim.x * blockDim.x) y[i] += x[i];
}

__global__ void reread(float *out, const float *in, int mask) {
  float total = 0;
  for (int k = 0; k < 64; k++) total += in[(blockIdx.x * 16384 + k * 256 + threadIdx.x) & mask];
  out[GLOBAL_INDEX] = total;
}

__global__ void rewrite(float *out, int stride, int mask) {
  for (int k = 0; k < 16; k++) out[((blockIdx.x * 4096 + k * 256 + threadIdx.x) * stride) & mask] = k;
}

__global__ void read_apart(float *out, const float *in, int stride, int mask) {
  float total = 0;
  for (int k = 0; k < 16; k++) total += in[((blockIdx.x * 4096 + k * 256 + threadIdx.x) * stride) & mask];
  out[GLOBAL_INDEX] = total;
}

__global__ void gather(float *out, const float *in, unsigned mask) { out[GLOBAL_INDEX] = in[scramble(GLOBAL_INDEX) & mask]; }

__global__ void scatter(float *out, unsigned mask) { out[scramble(GLOBAL_INDEX) & mask] = 1; }

__global__ void chase(int *out, const int *zeros, int rounds, int mask) {
  int at = 0;
  for (int r = 0; r < rounds; r++) at = (at + zeros[at] + 4128) & mask;
  *out = at;
}

__global__ void chunks(float *out, const float *in, int each) {
  for (int k = 0; k < each; k++) out[GLOBAL_INDEX * each + k] = 2 * in[GLOBAL_INDEX * each + k];
}

int main() {
  const int M = 1 << 20;
  float *a = filled<float>(64 * M), *b = filled<float>(64 * M), *small = filled<float>(4 * M), *out = filled<float>(2 * M);
  for (int n : {8 * M, 64 * M}) {
    copy<<<n / 256, 256>>>(a, b);
    copy<<<n / 1024, 256>>>((float4 *)a, (float4 *)b);
    copy<<<n / 256, 256>>>((char *)a, (char *)b);
  }
  fill<<<4224, 256>>>(a, 64 * M);
  for (int blocks : {132, 528, 4224}) {
    sum<<<blocks, 256>>>(out, a, 64 * M);
    add<<<blocks, 256>>>(a, b, 64 * M);
  }
  for (int threads : {1, 32, 256, 1024}) {
    float *x = filled<float>(threads * 4096), *y = filled<float>(threads * 4096);
    sum<<<1, threads>>>(out, x, threads * 4096);
    add<<<1, threads>>>(x, y, threads * 4096);
  }
  reread<<<8192, 256>>>(out, filled<float>(4 * M), 4 * M - 1);
  for (int stride : {1, 2, 8, 32, 1025}) rewrite<<<stride < 8 ? 16384 : 2048, 256>>>(small, stride, 4 * M - 1);
  for (int stride : {8, 32, 1025}) read_apart<<<2048, 256>>>(out, small, stride, 4 * M - 1);
  gather<<<8 * M / 256, 256>>>(b, filled<float>(M), M - 1);
  gather<<<2 * M / 256, 256>>>(out, a, 64 * M - 1);
  scatter<<<8 * M / 256, 256>>>(filled<float>(M), M - 1);
  scatter<<<2 * M / 256, 256>>>(a, 64 * M - 1);
  chase<<<1, 1>>>((int *)out, filled<int>(M, 0), 900, M - 1);
  chase<<<1, 1>>>((int *)out, filled<int>(256 * M, 0), 900, 256 * M - 1);
  for (int each : {4, 32, 256}) chunks<<<16 * M / each / 256, 256>>>(filled<float>(16 * M), filled<float>(16 * M), each);
}
