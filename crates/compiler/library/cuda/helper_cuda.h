// A stand-in for the header of NVIDIA's samples that checks errors and picks a GPU.
#pragma once

#include "helper_string.h"

__host__ const char *_cudaGetErrorEnum(cudaError_t error) { return cudaGetErrorName(error); }
template <class Status> __host__ const char *_cudaGetErrorEnum(Status) { return "<unknown>"; }

template <class Status> __host__ void __check_status(Status status, const char *call, const char *file, int line) {
  if (!status) return;
  fprintf(stderr, "CUDA error at %s:%d code=%d(%s) \"%s\" \n", file, line, (int)status, _cudaGetErrorEnum(status), call);
  exit(EXIT_FAILURE);
}
__host__ void __check_last_error(const char *message, const char *file, int line, bool exits) {
  cudaError_t error = cudaGetLastError();
  if (!error) return;
  fprintf(stderr, "%s(%i) : getLastCudaError() CUDA error : %s : (%d) %s.\n", file, line, message, (int)error, cudaGetErrorString(error));
  if (exits) exit(EXIT_FAILURE);
}
#define checkCudaErrors(call) __check_status((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) __check_last_error(message, __FILE__, __LINE__, true)
#define printLastCudaError(message) __check_last_error(message, __FILE__, __LINE__, false)

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif

__host__ int _ConvertSMVer2Cores(int major, int minor) {
  if (major <= 3) return major == 1 ? 8 : major == 3 ? 192 : minor ? 48 : 32;
  return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}
__host__ const char *_ConvertSMVer2ArchName(int major, int minor) {
  const char *names[] = {"", "Tesla", "Fermi", "Kepler", "", "Maxwell", "Pascal", "Volta", "Ampere", "Hopper", "Blackwell"};
  if (major == 7 && minor == 5) return "Turing";
  if (major == 8 && minor == 9) return "Ada";
  return names[min(max(major, 0), 10)];
}
__host__ int gpuGetMaxGflopsDeviceId() { return 0; }
__host__ int gpuDeviceInit(int device) { return cudaSetDevice(device) ? -1 : device; }
__host__ bool checkCudaCapabilities(int major, int minor) {
  return 10 * __attribute_of_device(cudaDevAttrComputeCapabilityMajor) + __attribute_of_device(cudaDevAttrComputeCapabilityMinor) >= 10 * major + minor;
}
__host__ int findCudaDevice(int, const char **) {
  int major = __attribute_of_device(cudaDevAttrComputeCapabilityMajor), minor = __attribute_of_device(cudaDevAttrComputeCapabilityMinor);
  printf("GPU Device 0: \"%s\" with compute capability %d.%d\n\n", _ConvertSMVer2ArchName(major, minor), major, minor);
  return 0;
}
