// The runtime API in device code. Clang has no launches there, so the simulator's compiler rewrites each one as a call
// of gpulabLaunch, and then includes this.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__

extern "C" __device__ void gpulabSimLaunch(const void* kernel, unsigned gridX, unsigned gridY, unsigned gridZ,
                                           unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                           unsigned isTail, const void* arguments, unsigned argumentBytes);

namespace gpulab_sim {

template <auto Kernel>
struct DeviceLaunch;

template <class... Parameters, void (*Kernel)(Parameters...)>
struct DeviceLaunch<Kernel> {
  static constexpr auto kernel = Kernel;  // Clang lets no device function name a kernel.

  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;

  template <class Value>
  static GPULAB_DEVICE void append(char* buffer, unsigned& end, const Value& value) {
    end = (end + alignof(Value) - 1) / alignof(Value) * alignof(Value);
    __builtin_memcpy(buffer + end, &value, sizeof value);
    end += sizeof value;
  }

  GPULAB_DEVICE void operator()(Parameters... arguments) const {
    alignas(16) char buffer[(1 + ... + (sizeof(Parameters) + alignof(Parameters)))];
    unsigned end = 0;
    (append(buffer, end, arguments), ...);
    gpulabSimLaunch((const void*)kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes,
                    stream == cudaStreamTailLaunch, buffer, end);
  }
};

template <class Byte>
__global__ void copyBytes(Byte* to, const Byte* from, Byte value, size_t bytes) {
  for (size_t at = threadIdx.x; at < bytes; at += blockDim.x) to[at] = from != nullptr ? from[at] : value;
}

}  // namespace gpulab_sim

template <auto Kernel>
GPULAB_DEVICE gpulab_sim::DeviceLaunch<Kernel> gpulabLaunch(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                            cudaStream_t stream = nullptr) {
  return {grid, block, sharedBytes, stream};
}

// A kernel's children run in the order of their launches, which suits any streams and events. A launch that fails is
// reported as a finding.
static GPULAB_DEVICE cudaError_t cudaGetLastError() { return cudaSuccess; }
static GPULAB_DEVICE cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
static GPULAB_DEVICE const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : "error in the device runtime";
}
static GPULAB_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = nullptr;
  return cudaSuccess;
}
static GPULAB_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
static GPULAB_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = nullptr;
  return cudaSuccess;
}
static GPULAB_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr) { return cudaSuccess; }
static GPULAB_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }
static GPULAB_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

template <class T>
GPULAB_DEVICE cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  *pointer = static_cast<T*>(malloc(bytes));
  return *pointer != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}
static GPULAB_DEVICE cudaError_t cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}
static GPULAB_DEVICE cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                                                 cudaStream_t stream = nullptr) {
  gpulabLaunch<gpulab_sim::copyBytes<char>>(1, 256, 0, stream)((char*)to, (const char*)from, 0, bytes);
  return cudaSuccess;
}
static GPULAB_DEVICE cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream = nullptr) {
  gpulabLaunch<gpulab_sim::copyBytes<char>>(1, 256, 0, stream)((char*)to, nullptr, (char)byte, bytes);
  return cudaSuccess;
}

#endif
