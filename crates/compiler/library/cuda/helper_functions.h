// A stand-in for the header of NVIDIA's samples that brings in the others and compares results.
#pragma once

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "helper_string.h"
#include "helper_timer.h"

// `threshold` is the share of the values that may differ by more than `epsilon`.
template <class T, class S> __host__ bool compareData(const T *reference, const T *data, unsigned count, S epsilon, float threshold) {
  unsigned wrong = 0;
  for (unsigned i = 0; i < count; i++) wrong += !(fabsf((float)reference[i] - (float)data[i]) <= epsilon);
  return wrong == 0 || wrong < count * threshold;
}
__host__ bool sdkCompareL2fe(const float *reference, const float *data, unsigned count, float epsilon) {
  double error = 0, size = 0;
  for (unsigned i = 0; i < count; i++) error += pow(reference[i] - data[i], 2), size += pow(reference[i], 2);
  return size > 0 && sqrt(error / size) < epsilon;
}

__unsupported__("The image helpers of NVIDIA's samples") void sdkLoadPGM(...);
__unsupported__("The image helpers of NVIDIA's samples") void sdkSavePGM(...);
__unsupported__("The image helpers of NVIDIA's samples") void sdkLoadPPM4(...);
__unsupported__("The image helpers of NVIDIA's samples") void sdkSavePPM4ub(...);
__unsupported__("The file helpers of NVIDIA's samples") void sdkReadFile(...);
__unsupported__("The file helpers of NVIDIA's samples") void sdkWriteFile(...);
