// The vendors' structs gain, lose and rename fields between versions, so the layer has its own, with CUDA's names.
#pragma once

#include <stddef.h>
#include <string.h>

struct gpuDeviceProp {
  char name[256];
  char archName[64];  // As the compiler spells it: "sm_90", "gfx90a".
  int major;
  int minor;
  int integrated;

  int multiProcessorCount;
  int warpSize;
  int clockRate;  // kHz
  int maxThreadsPerBlock;
  int maxThreadsPerMultiProcessor;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int regsPerBlock;

  size_t totalGlobalMem;
  size_t totalConstMem;
  size_t sharedMemPerBlock;
  size_t sharedMemPerBlockOptin;  // The most that gpuFuncSetAttribute can grant.
  size_t sharedMemPerMultiprocessor;
  size_t memPitch;
  size_t textureAlignment;
  int l2CacheSize;
  int memoryClockRate;  // kHz
  int memoryBusWidth;   // Bits

  int canMapHostMemory;
  int concurrentKernels;
  int managedMemory;
  int concurrentManagedAccess;
  int cooperativeLaunch;
  int textureSupport;
};

namespace gpu::backend {

// The fields that every version of both vendors' structs has under one name.
template <typename VendorProperties>
gpuDeviceProp commonProperties(const VendorProperties& from) {
  gpuDeviceProp to{};
  memcpy(to.name, from.name, sizeof to.name);
  to.major = from.major;
  to.minor = from.minor;
  to.integrated = from.integrated;
  to.multiProcessorCount = from.multiProcessorCount;
  to.warpSize = from.warpSize;
  to.maxThreadsPerBlock = from.maxThreadsPerBlock;
  to.maxThreadsPerMultiProcessor = from.maxThreadsPerMultiProcessor;
  memcpy(to.maxThreadsDim, from.maxThreadsDim, sizeof to.maxThreadsDim);
  memcpy(to.maxGridSize, from.maxGridSize, sizeof to.maxGridSize);
  to.regsPerBlock = from.regsPerBlock;
  to.totalGlobalMem = from.totalGlobalMem;
  to.totalConstMem = from.totalConstMem;
  to.sharedMemPerBlock = from.sharedMemPerBlock;
  to.memPitch = from.memPitch;
  to.textureAlignment = from.textureAlignment;
  to.l2CacheSize = from.l2CacheSize;
  to.memoryBusWidth = from.memoryBusWidth;
  to.canMapHostMemory = from.canMapHostMemory;
  to.concurrentKernels = from.concurrentKernels;
  to.managedMemory = from.managedMemory;
  to.concurrentManagedAccess = from.concurrentManagedAccess;
  to.cooperativeLaunch = from.cooperativeLaunch;
  return to;
}

}  // namespace gpu::backend
