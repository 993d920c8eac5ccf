// A stand-in for the header of the book "CUDA by Example", for a program that comes without it.
#pragma once

__host__ void HandleError(cudaError_t error, const char *file, int line) {
  if (error == cudaSuccess) return;
  printf("%s in %s at line %d\n", cudaGetErrorString(error), file, line);
  exit(EXIT_FAILURE);
}
__host__ void __handle_null(const void *pointer, const char *file, int line) {
  if (pointer) return;
  printf("Host memory failed in %s at line %d\n", file, line);
  exit(EXIT_FAILURE);
}
#define HANDLE_ERROR(call) (HandleError(call, __FILE__, __LINE__))
#define HANDLE_NULL(pointer) { __handle_null(pointer, __FILE__, __LINE__); }

template <class T> __host__ void swap(T &x, T &y) {
  T first = x;
  x = y;
  y = first;
}

template <class T> __host__ T *__random_array(int count) {
  T *values = (T *)malloc(count * sizeof(T));
  for (int i = 0; i < count; i++) values[i] = (T)rand();
  return values;
}
__host__ void *big_random_block(int count) { return __random_array<unsigned char>(count); }
__host__ int *big_random_block_int(int count) { return __random_array<int>(count); }

#include "pthread.h"
typedef pthread_t CUTThread;
typedef void *(*CUT_THREADROUTINE)(void *);
__host__ CUTThread start_thread(CUT_THREADROUTINE work, void *data) {
  CUTThread thread;
  pthread_create(&thread, 0, work, data);
  return thread;
}
__host__ void end_thread(CUTThread) {}
