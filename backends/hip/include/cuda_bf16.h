// Drop-in for CUDA programs.
#pragma once

#include <gpu/bfloat16.h>

using __nv_bfloat16 = gpuBfloat16;
using nv_bfloat16 = gpuBfloat16;

// Macros, because newer ROCm has functions of these names for another type.
#define __float2bfloat16(value) gpuFloatToBfloat16(value)
#define __bfloat162float(value) gpuBfloat16ToFloat(value)
