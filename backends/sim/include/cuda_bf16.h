// bfloat16: the upper half of a float.
#pragma once

#include "gpulab_sim/language.h"
#include "gpulab_sim/narrow_rounding.h"

#define __CUDA_BF16_H__

#define GPULAB_NARROW __nv_bfloat16
#define GPULAB_PAIR __nv_bfloat162
#define GPULAB_NARROW_RAW __nv_bfloat16_raw
#define GPULAB_PAIR_RAW __nv_bfloat162_raw
#define GPULAB_NAME(before, after) before##bfloat16##after
#define GPULAB_PTX "bf16"
#define GPULAB_FRACTION_BITS 7
#include "gpulab_sim/narrow_types.inc"
// Needs the types.
#include "gpulab_sim/narrow_arithmetic.inc"
#undef GPULAB_FRACTION_BITS
#undef GPULAB_PTX
#undef GPULAB_NAME
#undef GPULAB_PAIR_RAW
#undef GPULAB_NARROW_RAW
#undef GPULAB_PAIR
#undef GPULAB_NARROW

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

GPULAB_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 value) { return {value, value}; }

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
