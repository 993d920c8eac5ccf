// What every program sees without an #include, as with nvcc.
#pragma once

#include "c_types.h"

#include "assert.h"
#include "c_maths.h"
#include "c_stdio.h"
#include "c_stdlib.h"
#include "c_string.h"
#include "c_time.h"

#include "runtime_vectors.h"

#include "runtime_errors.h"

#include "runtime_calls.h"
#include "runtime_device.h"
#include "runtime_intrinsics.h"
#include "runtime_lacking.h"
#include "runtime_warps.h"

// nvcc's own headers bring these in, and programs rely on that.
#include <limits>
#include <utility>
