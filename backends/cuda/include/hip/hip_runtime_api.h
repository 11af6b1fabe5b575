// Drop-in: HIP's host API and launch macros, so that a HIP program builds unchanged where the runtime is CUDA's.
#pragma once

#include <gpu/runtime.h>

#define GPU_DROP_IN
#define GPU_NEW(cudaName, hipName) hip##hipName
#define GPU_OLD(cudaName, hipName) gpu##cudaName
#include <gpu/names.inc>

struct hipDeviceProp_t : gpuDeviceProp {
  char gcnArchName[sizeof archName];
  size_t maxSharedMemoryPerMultiProcessor;
};

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  if (hipError_t error = gpuGetDeviceProperties(properties, device); error != hipSuccess) return error;
  memcpy(properties->gcnArchName, properties->archName, sizeof properties->archName);
  properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
  return hipSuccess;
}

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
