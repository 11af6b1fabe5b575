// Drop-in: a CUDA program builds for AMD unchanged. The compile script includes this first, as nvcc does its own.
#pragma once

#include <assert.h>
#include <gpu/runtime.h>

// NVIDIA's helper_cuda.h defines its error checks only after these.
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__

#define GPU_DROP_IN
#define GPU_NEW(cudaName, hipName) cuda##cudaName
#define GPU_OLD(cudaName, hipName) gpu##cudaName
#include <gpu/names.inc>

#define cudaStreamDefault 0x00  // Programs pass it as a stream too, which works only for a literal 0.

#include "drop_in/atomics.h"
#include "drop_in/graph_nodes.h"
#include "drop_in/intrinsics.h"
#include "drop_in/runtime_calls.h"
#include "drop_in/runtime_names.h"
#include "drop_in/warp_functions.h"
