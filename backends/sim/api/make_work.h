// Turns the arguments of API calls into work for a stream or a graph. The device checks it.
#pragma once

#include "api/runtime.h"

namespace gpulab::sim {

// These are in kernels.cpp.
RegisteredKernel& kernelBehind(Runtime& runtime, const void* stub);
Work makeLaunch(Runtime& runtime, const cudaKernelNodeParams& request, std::size_t sharedBytes, bool cooperative);

// These are in copies.cpp.
CopyWork copyFrom(Runtime& runtime, const cudaMemcpy3DParms& parameters);
void runCopy(Runtime& runtime, const CopyWork& copy);
Work makeFill(const cudaMemsetParams& fill);

// These are in pools.cpp.
void grantAccess(Runtime& runtime, MemoryPool& pool, const cudaMemAccessDesc& access);
Address allocateForGraph(Runtime& runtime, const MemoryPool& pool, std::size_t bytes);
void returnToPool(Runtime& runtime, Address buffer);

inline operation::FindBuffer::Result bufferAt(Runtime& runtime, Address address) {
  return runtime.device(operation::FindBuffer{address});
}

inline Work makeHostFunction(cudaHostFn_t function, void* data) {
  return {HostFunctionWork{reinterpret_cast<Address>(function), addressOf(data)}, currentHostPlace()};
}

inline operation::FindBuffer::Buffer variableBehind(Runtime& runtime, const void* symbol) {
  return runtime.device(operation::FindBuffer{addressOf(symbol), true, Runtime::currentDevice, currentHostPlace()})
      .value_or(operation::FindBuffer::Buffer());
}

}  // namespace gpulab::sim
