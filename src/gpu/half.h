// 16-bit IEEE floating point. In kernels, arithmetic operators and the __h* intrinsics work on every backend.
#pragma once

#include <gpu/backend/half.h>
#include <gpu/runtime.h>

using gpuHalf = __half;
using gpuHalf2 = __half2;

// Rounds to the nearest value, ties to even.
__host__ __device__ __forceinline__ gpuHalf gpuFloatToHalf(float value) { return __float2half(value); }
__host__ __device__ __forceinline__ float gpuHalfToFloat(gpuHalf value) { return __half2float(value); }
