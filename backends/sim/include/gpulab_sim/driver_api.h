// The part of the driver API that loads PTX and launches its kernels.
#pragma once

#include "runtime_types.h"

// The numbers are those of the runtime's errors, and any of those can be returned.
enum CUresult : int {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_INVALID_IMAGE = 200,
  CUDA_ERROR_INVALID_HANDLE = 400,
  CUDA_ERROR_NOT_FOUND = 500,
};

using CUmodule = struct CUmod_st*;
using CUfunction = struct CUfunc_st*;
using CUstream = cudaStream_t;

constexpr unsigned long long cudaEnableDefault = 0;

#pragma GCC visibility push(default)
extern "C" {
CUresult cuModuleLoadData(CUmodule* module, const void* image);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra);

// Finds the four above by name.
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags);
}
#pragma GCC visibility pop
