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

// HIP's own, which CUDA has only in its driver API or not at all.
using hipDeviceptr_t = void*;
inline constexpr unsigned hipHostMallocPortable = cudaHostAllocPortable;
inline constexpr unsigned hipHostMallocCoherent = cudaHostAllocDefault;
inline constexpr unsigned hipHostMallocNonCoherent = cudaHostAllocDefault;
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
inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                                      hipStream_t stream) {
  const hipError_t error = hipMemcpyAsync(to, from, bytes, kind, stream);
  return error != hipSuccess ? error : hipStreamSynchronize(stream);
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
