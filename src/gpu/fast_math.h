#pragma once

#include <gpu/runtime.h>
// The backend's primitives need the runtime first.
#include <gpu/backend/fast_math.h>

// 2^x, within 2 units in the last place. Unlike exp2f it may give 0 below 2^-126, which saves NVIDIA three instructions
// of its four.
__device__ __forceinline__ float gpuFastExp2(float x) { return gpu::backend::fastExp2(x); }
