// The part of the driver API that loads PTX and launches its kernels.
#pragma once

#include "runtime_types.h"

// The numbers are those of the runtime's errors, and any of those can be returned.
enum CUresult : int {
#define GPULAB_ERROR(name, number) name = (number),
#include "driver_errors.inc"
};

using CUmodule = struct CUmod_st*;
using CUfunction = struct CUfunc_st*;
using CUstream = cudaStream_t;
using CUdeviceptr = unsigned long long;

#define CU_LAUNCH_PARAM_END ((void*)0x00)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)0x01)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)0x02)

constexpr unsigned long long cudaEnableDefault = 0;

#pragma GCC visibility push(default)
extern "C" {
CUresult cuModuleLoadData(CUmodule* module, const void* image);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void** arguments,
                        void** extra);

CUresult cuModuleLoad(CUmodule* module, const char* file);
CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name);

// Finds those above by name.
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags);
}
#pragma GCC visibility pop
