// Floats of 16 bits.
#pragma once

#include "short_floats.h"

__SHORT_FLOAT(__half, __half2, half)
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
