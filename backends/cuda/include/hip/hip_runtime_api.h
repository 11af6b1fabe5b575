// Drop-in: HIP's host API and launch macros, so that a HIP program builds unchanged where the runtime is CUDA's.
#pragma once

#include <gpu/runtime.h>

// `gpulab run` defines the first in place of the second when it simulates an AMD GPU.
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#ifdef __CUDACC__
#define __HIPCC__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60000000

#define GPU_DROP_IN
#define GPU_NEW(cudaName, hipName) hip##hipName
#define GPU_OLD(cudaName, hipName) gpu##cudaName
#include <gpu/names.inc>

#include "hip_modules.h"
#include "hip_names.h"

#define hipStreamDefault 0x00  // Programs pass it as a stream too, which works only for a literal 0.

// It has CUDA's fields, and those that only HIP has or that CUDA 13 took out.
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256];
  size_t maxSharedMemoryPerMultiProcessor;
  int clockRate, clockInstructionRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, deviceOverlap;
  int isLargeBar, asicRevision;
};

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  gpuDeviceProp common;
  if (hipError_t error = gpuGetDeviceProperties(&common, device); error != hipSuccess) return error;
  *properties = {};
  memcpy(properties->gcnArchName, common.archName, sizeof common.archName);
  properties->maxSharedMemoryPerMultiProcessor = common.sharedMemPerMultiprocessor;
  properties->clockRate = properties->clockInstructionRate = common.clockRate;
  properties->memoryClockRate = common.memoryClockRate;
  properties->deviceOverlap = 1;
  return cudaGetDeviceProperties(properties, device);
}

// HIP's own, which CUDA has only in its driver API or not at all.
using hipDeviceptr_t = void*;
using hipDevice_t = int;
inline constexpr unsigned hipHostMallocPortable = cudaHostAllocPortable;
inline constexpr unsigned hipHostMallocCoherent = cudaHostAllocDefault;
inline constexpr unsigned hipHostMallocNonCoherent = cudaHostAllocDefault;
// A GPU that has textures at all has the smallest kind.
inline constexpr auto hipDeviceAttributeImageSupport = cudaDevAttrMaxTexture1DWidth;
inline hipError_t hipProfilerStart() { return hipSuccess; }
inline hipError_t hipProfilerStop() { return hipSuccess; }
inline hipError_t hipInit(unsigned) { return hipFree(nullptr); }
inline hipError_t hipMemcpyHtoD(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}
inline hipError_t hipMemcpyDtoH(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}
inline hipError_t hipMemcpyDtoD(void* to, const void* from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}
inline hipError_t hipMemcpyHtoDAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}
inline hipError_t hipMemcpyDtoHAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}
inline hipError_t hipMemcpyDtoDAsync(void* to, const void* from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}
inline hipError_t hipMemsetD8(void* pointer, unsigned char byte, size_t bytes) {
  return hipMemset(pointer, byte, bytes);
}
inline hipError_t hipDeviceGet(hipDevice_t* device, int number) {
  int warpLanes = 0;
  return hipDeviceGetAttribute(&warpLanes, hipDeviceAttributeWarpSize, *device = number);
}
inline hipError_t hipDeviceGetName(char* name, int bytes, hipDevice_t device) {
  gpuDeviceProp properties{};
  const hipError_t error = gpuGetDeviceProperties(&properties, device);
  snprintf(name, bytes, "%s", properties.name);
  return error;
}
inline hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  gpuDeviceProp properties{};
  const hipError_t error = gpuGetDeviceProperties(&properties, device);
  *bytes = properties.totalGlobalMem;
  return error;
}
inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                                      hipStream_t stream) {
  const hipError_t error = hipMemcpyAsync(to, from, bytes, kind, stream);
  return error != hipSuccess ? error : hipStreamSynchronize(stream);
}
inline gpuChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return cudaCreateChannelDesc(x, y, z, w, kind);
}
#define unsafeAtomicAdd atomicAdd

#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
