// gpu* on NVIDIA: CUDA 11.8 to 13.
#pragma once

#include <cuda_runtime.h>
#include <gpu/device_properties.h>
#include <stdio.h>

#define GPU_NEW(cudaName, hipName) gpu##cudaName
#define GPU_OLD(cudaName, hipName) cuda##cudaName
#include <gpu/names.inc>

inline gpuError_t gpuGetDeviceProperties(gpuDeviceProp* properties, int device) {
  if (properties == nullptr) return gpuErrorInvalidValue;
  cudaDeviceProp vendor;
  if (gpuError_t error = cudaGetDeviceProperties(&vendor, device); error != gpuSuccess) return error;
  *properties = gpu::backend::commonProperties(vendor);
  snprintf(properties->archName, sizeof properties->archName, "sm_%d%d", vendor.major, vendor.minor);
  properties->sharedMemPerBlockOptin = vendor.sharedMemPerBlockOptin;
  properties->sharedMemPerMultiprocessor = vendor.sharedMemPerMultiprocessor;
  properties->textureSupport = 1;
  // CUDA 13 took the clocks out of the struct.
  gpuError_t error = gpuDeviceGetAttribute(&properties->clockRate, gpuDevAttrClockRate, device);
  if (error != gpuSuccess) return error;
  return gpuDeviceGetAttribute(&properties->memoryClockRate, gpuDevAttrMemoryClockRate, device);
}

inline gpuError_t gpuLaunchHostFunc(gpuStream_t stream, gpuHostFn_t function, void* data) {
  return cudaLaunchHostFunc(stream, function, data);
}

#if CUDART_VERSION >= 13000
namespace gpu::backend {
inline cudaMemLocation locationOf(int device) {
  cudaMemLocation location{};
  location.type = device == gpuCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = device == gpuCpuDeviceId ? 0 : device;
  return location;
}
}  // namespace gpu::backend

inline gpuError_t gpuMemPrefetchAsync(const void* pointer, size_t bytes, int device, gpuStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, gpu::backend::locationOf(device), 0, stream);
}
inline gpuError_t gpuMemAdvise(const void* pointer, size_t bytes, gpuMemoryAdvise advice, int device) {
  return cudaMemAdvise(pointer, bytes, advice, gpu::backend::locationOf(device));
}
#else
inline gpuError_t gpuMemPrefetchAsync(const void* pointer, size_t bytes, int device, gpuStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, device, stream);
}
inline gpuError_t gpuMemAdvise(const void* pointer, size_t bytes, gpuMemoryAdvise advice, int device) {
  return cudaMemAdvise(pointer, bytes, advice, device);
}
#endif
