// Drop-in: a HIP program builds for NVIDIA unchanged.
#pragma once

#include <assert.h>
#include <cuda_fp16.h>  // It declares functions that the macros below would rename.
#include <stdint.h>
#include <stdlib.h>

// AMD's header brings these in, and programs rely on that.
#include <algorithm>
#include <cstring>
#include <limits>
#include <string>
#include <thread>

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

// HIP's warp functions take no mask. As in AMD's own NVIDIA port, the whole warp must reach them.
#define __shfl(...) __shfl_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(0xffffffffu, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(0xffffffffu, __VA_ARGS__)
#define __ballot(...) static_cast<unsigned long long>(__ballot_sync(0xffffffffu, __VA_ARGS__))
#define __all(...) __all_sync(0xffffffffu, __VA_ARGS__)

// libcu++ has a class named __any. A macro with arguments would break its constructor, and this renames both.
#define __any hipAnyInWarp
#ifdef __CUDACC__
__device__ inline int hipAnyInWarp(int predicate) { return __any_sync(0xffffffffu, predicate); }
#endif
