// CUDA's names for constants.
#pragma once

#define CUDART_INF_F INFINITY
#define CUDART_NAN_F (__bit_cast<float>(0x7fffffffu))
#define CUDART_MAX_NORMAL_F FLT_MAX
#define CUDART_ZERO_F 0.0f
#define CUDART_ONE_F 1.0f
#define CUDART_PI_F 3.141592654f
#define CUDART_PIO2_F 1.570796327f
#define CUDART_PIO4_F 0.785398163f
#define CUDART_SQRT_TWO_F 1.414213562f
#define CUDART_SQRT_HALF_F 0.707106781f
#define CUDART_L2E_F 1.442695041f
#define CUDART_LN2_F 0.693147181f
#define CUDART_INF HUGE_VAL
#define CUDART_NAN (__bit_cast<double>(0xfff8000000000000ul))
#define CUDART_PI M_PI
