// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "vector_types.h"

// Each field is a property, so that using it reads a special register and touches no memory.
#define GPULAB_INDEX_VARIABLE(variable, Type, specialRegister)                                     \
  namespace gpulab_sim {                                                                           \
  struct Type {                                                                                    \
    __declspec(property(get = readX)) unsigned x;                                                  \
    __declspec(property(get = readY)) unsigned y;                                                  \
    __declspec(property(get = readZ)) unsigned z;                                                  \
    static GPULAB_DEVICE unsigned readX() { return __nvvm_read_ptx_sreg_##specialRegister##_x(); } \
    static GPULAB_DEVICE unsigned readY() { return __nvvm_read_ptx_sreg_##specialRegister##_y(); } \
    static GPULAB_DEVICE unsigned readZ() { return __nvvm_read_ptx_sreg_##specialRegister##_z(); } \
    GPULAB_DEVICE operator uint3() const { return {readX(), readY(), readZ()}; }                   \
    GPULAB_DEVICE operator dim3() const { return {readX(), readY(), readZ()}; }                    \
  };                                                                                               \
  }                                                                                                \
  static constexpr __attribute__((nodebug)) gpulab_sim::Type variable {}

GPULAB_INDEX_VARIABLE(threadIdx, ThreadIndex, tid);
GPULAB_INDEX_VARIABLE(blockIdx, BlockIndex, ctaid);
GPULAB_INDEX_VARIABLE(blockDim, BlockSize, ntid);
GPULAB_INDEX_VARIABLE(gridDim, GridSize, nctaid);

#undef GPULAB_INDEX_VARIABLE

// The simulator defines it when it loads the program, since one binary serves both warp sizes.
extern __constant__ const int warpSize;
