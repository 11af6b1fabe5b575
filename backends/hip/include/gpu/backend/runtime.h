// gpu* on AMD: ROCm 5.2 to 7.
#pragma once

#include <gpu/device_properties.h>
#include <hip/hip_runtime.h>
#include <stdio.h>

#if defined(__HIP_NO_IMAGE_SUPPORT) && __HIP_NO_IMAGE_SUPPORT
#define GPU_HAS_TEXTURES 0
#endif

#define GPU_NEW(cudaName, hipName) gpu##cudaName
#define GPU_OLD(cudaName, hipName) hip##hipName
#include <gpu/names.inc>

inline gpuError_t gpuGetDeviceProperties(gpuDeviceProp* properties, int device) {
  if (properties == nullptr) return gpuErrorInvalidValue;
  hipDeviceProp_t vendor;
  if (gpuError_t error = hipGetDeviceProperties(&vendor, device); error != gpuSuccess) return error;
  *properties = gpu::backend::commonProperties(vendor);
  // The name goes on with features: "gfx90a:sramecc+:xnack-".
  int nameLength = static_cast<int>(strcspn(vendor.gcnArchName, ":"));
  snprintf(properties->archName, sizeof properties->archName, "%.*s", nameLength, vendor.gcnArchName);
  properties->sharedMemPerBlockOptin = vendor.sharedMemPerBlock;  // AMD grants all of it from the start.
  properties->sharedMemPerMultiprocessor = vendor.maxSharedMemoryPerMultiProcessor;
  properties->clockRate = vendor.clockRate;
  properties->memoryClockRate = vendor.memoryClockRate;
  return hipDeviceGetAttribute(&properties->textureSupport, hipDeviceAttributeImageSupport, device);
}

inline gpuError_t gpuLaunchHostFunc(gpuStream_t stream, gpuHostFn_t function, void* data) {
#if HIP_VERSION_MAJOR >= 6
  return hipLaunchHostFunc(stream, function, data);
#else
  // ROCm 5.2 declares hipLaunchHostFunc but does not export it.
  struct Call {
    gpuHostFn_t function;
    void* data;
  };
  auto runOnce = [](hipStream_t, hipError_t, void* pending) {
    auto* call = static_cast<Call*>(pending);
    call->function(call->data);
    delete call;
  };
  auto* call = new Call{function, data};
  gpuError_t error = hipStreamAddCallback(stream, runOnce, call, 0);
  if (error != gpuSuccess) delete call;
  return error;
#endif
}

inline gpuError_t gpuMemPrefetchAsync(const void* pointer, size_t bytes, int device, gpuStream_t stream = nullptr) {
  return hipMemPrefetchAsync(pointer, bytes, device, stream);
}
inline gpuError_t gpuMemAdvise(const void* pointer, size_t bytes, gpuMemoryAdvise advice, int device) {
  return hipMemAdvise(pointer, bytes, advice, device);
}
