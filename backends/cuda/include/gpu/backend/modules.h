// The driver's modules. The runtime finds the driver's functions, so nothing is linked to libcuda.
#pragma once

#include <cuda.h>
#include <gpu/runtime.h>

namespace gpu::backend {

// The driver and the runtime number their errors alike.
template <typename Function, typename... Arguments>
gpuError_t callDriver(const char* name, Arguments... arguments) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  gpuError_t error = cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
  gpuError_t error = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (error != gpuSuccess) return error;
  if (function == nullptr) return gpuErrorInsufficientDriver;
  return static_cast<gpuError_t>(reinterpret_cast<Function*>(function)(arguments...));
}

}  // namespace gpu::backend

using gpuModule_t = CUmodule;
using gpuFunction_t = CUfunction;

inline gpuError_t gpuModuleLoadData(gpuModule_t* module, const void* code) {
  // The driver needs a context, which the runtime makes when it is first used.
  if (gpuError_t error = gpuFree(nullptr); error != gpuSuccess) return error;
  return gpu::backend::callDriver<decltype(cuModuleLoadData)>("cuModuleLoadData", module, code);
}
inline gpuError_t gpuModuleUnload(gpuModule_t module) {
  return gpu::backend::callDriver<decltype(cuModuleUnload)>("cuModuleUnload", module);
}
inline gpuError_t gpuModuleGetFunction(gpuFunction_t* function, gpuModule_t module, const char* name) {
  return gpu::backend::callDriver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", function, module, name);
}
inline gpuError_t gpuModuleLaunchKernel(gpuFunction_t function, dim3 grid, dim3 block, void** arguments,
                                        unsigned sharedBytes = 0, gpuStream_t stream = nullptr) {
  return gpu::backend::callDriver<decltype(cuLaunchKernel)>("cuLaunchKernel", function, grid.x, grid.y, grid.z, block.x,
                                                            block.y, block.z, sharedBytes, stream, arguments, nullptr);
}
