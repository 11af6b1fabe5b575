// hipRTC, and HIP's modules.
#pragma once

#include <gpu/runtime.h>
#include <hip/hiprtc.h>

#define GPU_RTC(name) hiprtc##name
#define GPU_RTC_CONSTANT(name) HIPRTC_##name

// The code is machine code for one architecture, and not text.
inline hiprtcResult gpuRtcGetCodeSize(hiprtcProgram program, size_t* bytes) {
  return hiprtcGetCodeSize(program, bytes);
}
inline hiprtcResult gpuRtcGetCode(hiprtcProgram program, char* code) { return hiprtcGetCode(program, code); }

using gpuModule_t = hipModule_t;
using gpuFunction_t = hipFunction_t;

inline gpuError_t gpuModuleLoadData(gpuModule_t* module, const void* code) { return hipModuleLoadData(module, code); }
inline gpuError_t gpuModuleUnload(gpuModule_t module) { return hipModuleUnload(module); }
inline gpuError_t gpuModuleGetFunction(gpuFunction_t* function, gpuModule_t module, const char* name) {
  return hipModuleGetFunction(function, module, name);
}
inline gpuError_t gpuModuleLaunchKernel(gpuFunction_t function, dim3 grid, dim3 block, void** arguments,
                                        unsigned sharedBytes = 0, gpuStream_t stream = nullptr) {
  return hipModuleLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes, stream,
                               arguments, nullptr);
}
