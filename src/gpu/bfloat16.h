// gpuBfloat16: a float's range in 16 bits. Not every device has arithmetic on it, so convert, compute, convert back.
#pragma once

#include <gpu/backend/bfloat16.h>
#include <gpu/runtime.h>

// Rounds to the nearest value, ties to even.
__host__ __device__ __forceinline__ gpuBfloat16 gpuFloatToBfloat16(float value) { return gpuBfloat16(value); }
__host__ __device__ __forceinline__ float gpuBfloat16ToFloat(gpuBfloat16 value) { return static_cast<float>(value); }
