#pragma once

#include <gpu/runtime.h>
#include <hip/hip_bfloat16.h>

// hip_bfloat16 is the one bfloat16 type that every ROCm has. Unlike CUDA's, it does not convert from float implicitly.
struct gpuBfloat16 : hip_bfloat16 {
  gpuBfloat16() = default;
  __host__ __device__ gpuBfloat16(hip_bfloat16 value) : hip_bfloat16(value) {}
  __host__ __device__ gpuBfloat16(float value) : hip_bfloat16(value) {}
};
