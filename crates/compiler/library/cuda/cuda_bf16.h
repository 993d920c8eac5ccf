// Floats of 16 bits with the range of a float.
#pragma once

#include "short_floats.h"

__SHORT_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
