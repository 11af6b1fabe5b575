// Half precision: 5 bits of exponent and 10 of fraction.
#pragma once

#include "gpulab_sim/language.h"
#include "gpulab_sim/narrow_rounding.h"

#define __CUDA_FP16_H__

#define GPULAB_NARROW __half
#define GPULAB_PAIR __half2
#define GPULAB_NARROW_RAW __half_raw
#define GPULAB_PAIR_RAW __half2_raw
#define GPULAB_NAME(before, after) before##half##after
#define GPULAB_PTX "f16"
#define GPULAB_FRACTION_BITS 10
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

using half = __half;
using half2 = __half2;

GPULAB_HOST_DEVICE __half2 __half2half2(__half value) { return {value, value}; }

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
