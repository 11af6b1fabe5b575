#pragma once

#include <gpu/runtime.h>
#include <hip/hip_bfloat16.h>

// The one bfloat16 type that every ROCm has.
using gpuBfloat16 = hip_bfloat16;
