// cuRAND's default generator, in a kernel and from the host.
#include <curand.h>
#include <curand_kernel.h>
#include <stdio.h>

__global__ void draw(unsigned long long seed) {
  curandState state;
  curand_init(seed, threadIdx.x * 1001, threadIdx.x * 77, &state);
  unsigned whole = curand(&state);
  float unit = curand_uniform(&state), first = curand_normal(&state), second = curand_normal(&state);
  double fine = curand_uniform_double(&state), normal = curand_normal_double(&state);
  printf("%u %.9g %.3f %.3f %.17g %.9f\n", whole, unit, first, second, fine, normal);
}

const int COUNT = 5000;

template <class T> void show(const char *name, T *values) {
  cudaDeviceSynchronize();
  printf(name, (double)values[0], (double)values[1], (double)values[2], (double)values[4097], (double)values[COUNT - 1]);
}

int main() {
  draw<<<1, 3>>>(0x123456789abull);
  void *numbers;
  cudaMallocManaged(&numbers, COUNT * sizeof(double));
  curandGenerator_t generator;
  for (int kind = 0; kind < 5; kind++) {
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    for (int round = 0; round < 3; round++) {
      if (round == 2) curandSetPseudoRandomGeneratorSeed(generator, 1234);
      if (kind == 0) curandGenerate(generator, (unsigned *)numbers, COUNT), show("%.0f %.0f %.0f %.0f %.0f\n", (unsigned *)numbers);
      if (kind == 1) curandGenerateUniform(generator, (float *)numbers, COUNT), show("%.9g %.9g %.9g %.9g %.9g\n", (float *)numbers);
      if (kind == 2) curandGenerateUniformDouble(generator, (double *)numbers, COUNT), show("%.15f %.15f %.15f %.15f %.15f\n", (double *)numbers);
      if (kind == 3) curandGenerateNormal(generator, (float *)numbers, COUNT, 1, 2), show("%.3f %.3f %.3f %.3f %.3f\n", (float *)numbers);
      if (kind == 4) curandGenerateNormalDouble(generator, (double *)numbers, COUNT, 1, 2), show("%.9f %.9f %.9f %.9f %.9f\n", (double *)numbers);
    }
    curandDestroyGenerator(generator);
  }
  static float on_host[COUNT];
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_XORWOW);
  curandSetGeneratorOffset(generator, 10000);
  curandGenerateUniform(generator, on_host, COUNT);
  show("%.9g %.9g %.9g %.9g %.9g\n", on_host);
}
