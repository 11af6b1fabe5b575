// CUDA's runtime calls and types that differ from HIP's by more than a name.
#pragma once

#include <gpu/runtime.h>

#define CUDART_CB
using cudaError = gpuError_t;

// Devices

struct cudaDeviceProp : gpuDeviceProp {
  int regsPerMultiprocessor, maxBlocksPerMultiProcessor;
  int deviceOverlap, asyncEngineCount, unifiedAddressing, pageableMemoryAccess;
  int computeMode, kernelExecTimeoutEnabled, ECCEnabled, tccDriver, isMultiGpuBoard;
  int pciDomainID, pciBusID, pciDeviceID;
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3];
};

inline gpuError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  hipDeviceProp_t vendor;
  if (gpuError_t error = gpuGetDeviceProperties(properties, device); error != gpuSuccess) return error;
  if (gpuError_t error = hipGetDeviceProperties(&vendor, device); error != gpuSuccess) return error;
  properties->regsPerMultiprocessor = vendor.regsPerBlock;  // One block may use all of them.
  // HIP's own figure counts blocks of the largest size. CUDA's counts the smallest, which have one wave each.
  properties->maxBlocksPerMultiProcessor = vendor.maxThreadsPerMultiProcessor / vendor.warpSize;
  properties->deviceOverlap = properties->unifiedAddressing = 1;
#if HIP_VERSION_MAJOR >= 6
  properties->asyncEngineCount = vendor.asyncEngineCount;
#else
  properties->asyncEngineCount = 1;  // Every AMD GPU has at least one copy engine, and ROCm 5 does not say how many.
#endif
  properties->pageableMemoryAccess = vendor.pageableMemoryAccess;
  properties->computeMode = vendor.computeMode;
  properties->kernelExecTimeoutEnabled = vendor.kernelExecTimeoutEnabled;
  properties->ECCEnabled = vendor.ECCEnabled;
  properties->tccDriver = vendor.tccDriver;
  properties->isMultiGpuBoard = vendor.isMultiGpuBoard;
  properties->pciDomainID = vendor.pciDomainID;
  properties->pciBusID = vendor.pciBusID;
  properties->pciDeviceID = vendor.pciDeviceID;
  properties->maxTexture1D = vendor.maxTexture1D;
  memcpy(properties->maxTexture2D, vendor.maxTexture2D, sizeof properties->maxTexture2D);
  memcpy(properties->maxTexture3D, vendor.maxTexture3D, sizeof properties->maxTexture3D);
  return gpuSuccess;
}

// ROCm 5.2 has no name for this limit. The value is the same in CUDA and in later versions.
inline constexpr auto cudaLimitStackSize = static_cast<hipLimit_t>(0);

inline gpuError_t cudaDeviceSetLimit(hipLimit_t limit, size_t value) {
#if HIP_VERSION >= 50300000
  return hipDeviceSetLimit(limit, value);
#else
  // ROCm 5.2 cannot change a limit, so this succeeds only if the limit is high enough already.
  size_t current = 0;
  if (gpuError_t error = hipDeviceGetLimit(&current, limit); error != gpuSuccess) return error;
  return value <= current ? gpuSuccess : hipErrorUnsupportedLimit;
#endif
}

// CUDA's do nothing when no profiler is attached. HIP's always fail.
inline gpuError_t cudaProfilerStart() { return gpuSuccess; }
inline gpuError_t cudaProfilerStop() { return gpuSuccess; }

// Events and memory

inline gpuError_t cudaEventCreate(gpuEvent_t* event, unsigned flags) { return gpuEventCreateWithFlags(event, flags); }

template <typename T>
gpuError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags) {
  return gpuHostAlloc(pointer, bytes, flags);
}

enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

namespace gpu::backend {
inline int deviceAt(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeHost) return gpuCpuDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : hipInvalidDeviceId;
}
}  // namespace gpu::backend

inline gpuError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                       gpuStream_t stream = nullptr) {
  if (flags != 0) return gpuErrorInvalidValue;
  return gpuMemPrefetchAsync(pointer, bytes, gpu::backend::deviceAt(location), stream);
}

inline gpuError_t cudaMemAdvise(const void* pointer, size_t bytes, gpuMemoryAdvise advice, cudaMemLocation location) {
  return gpuMemAdvise(pointer, bytes, advice, gpu::backend::deviceAt(location));
}

enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

inline gpuError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  hipPointerAttribute_t vendor;
  gpuError_t error = hipPointerGetAttributes(&vendor, pointer);
#if HIP_VERSION_MAJOR >= 6
  bool isUnregistered = error == gpuSuccess && vendor.type == hipMemoryTypeUnregistered;
  bool isHost = error == gpuSuccess && vendor.type == hipMemoryTypeHost;
#else
  // ROCm 5 takes ordinary host memory for an error, and CUDA does not.
  bool isUnregistered = error == gpuErrorInvalidValue && gpuGetLastError() == error;
  bool isHost = error == gpuSuccess && vendor.memoryType == hipMemoryTypeHost;
#endif
  if (isUnregistered) {
    *attributes = {cudaMemoryTypeUnregistered, hipInvalidDeviceId, nullptr, const_cast<void*>(pointer)};
    return gpuSuccess;
  }
  if (error != gpuSuccess) return error;
  cudaMemoryType type = vendor.isManaged ? cudaMemoryTypeManaged : isHost ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
  *attributes = {type, vendor.device, vendor.devicePointer, vendor.hostPointer};
  return gpuSuccess;
}

template <typename T>
gpuError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                   gpuMemcpyKind kind = gpuMemcpyHostToDevice, gpuStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream);
}

template <typename T>
gpuError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                     gpuMemcpyKind kind = gpuMemcpyDeviceToHost, gpuStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, stream);
}

// Kernels and textures

template <typename Kernel>
gpuError_t cudaFuncSetCacheConfig(Kernel* kernel, hipFuncCache_t preference) {
  return hipFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}

inline gpuChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return hipCreateChannelDesc(x, y, z, w, kind);
}
