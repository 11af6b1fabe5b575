// Drop-in: HIP's modules are those of CUDA's driver.
#pragma once

#include <gpu/backend/modules.h>

using hipModule_t = gpuModule_t;
using hipFunction_t = gpuFunction_t;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER CU_LAUNCH_PARAM_BUFFER_POINTER
#define HIP_LAUNCH_PARAM_BUFFER_SIZE CU_LAUNCH_PARAM_BUFFER_SIZE
#define HIP_LAUNCH_PARAM_END CU_LAUNCH_PARAM_END
#define hipModuleLoadData gpuModuleLoadData
#define hipModuleUnload gpuModuleUnload
#define hipModuleGetFunction gpuModuleGetFunction

inline gpuError_t hipModuleLoad(hipModule_t* module, const char* file) {
  if (gpuError_t error = gpuFree(nullptr); error != gpuSuccess) return error;
  return gpu::backend::callDriver<decltype(cuModuleLoad)>("cuModuleLoad", module, file);
}
inline gpuError_t hipModuleGetGlobal(void** pointer, size_t* bytes, hipModule_t module, const char* name) {
  return gpu::backend::callDriver<decltype(cuModuleGetGlobal)>(
      "cuModuleGetGlobal", reinterpret_cast<CUdeviceptr*>(pointer), bytes, module, name);
}
inline gpuError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                        gpuStream_t stream, void** arguments, void** extra) {
  return gpu::backend::callDriver<decltype(cuLaunchKernel)>("cuLaunchKernel", function, gridX, gridY, gridZ, blockX,
                                                            blockY, blockZ, sharedBytes, stream, arguments, extra);
}
