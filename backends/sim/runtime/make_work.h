// Checks the arguments of a launch, a copy or a fill, and packs it up for a stream or a graph.
#pragma once

#include "runtime/runtime.h"

namespace gpulab::sim {

// One side of a copy.
struct Strided {
  Address start = 0;
  std::size_t pitch = 0;
  std::size_t slicePitch = 0;
};

struct Copy {
  Strided to;
  Strided from;
  cudaExtent extent{};  // The width is in bytes.
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

// With `staged`, a pageable source is read now, as it is for an asynchronous call.
Work makeCopy(Runtime& runtime, Copy copy, bool staged);
Copy copyFrom(Runtime& runtime, const cudaMemcpy3DParms& parameters);
void runCopy(Runtime& runtime, const Copy& copy);
Work makeFill(Runtime& runtime, const cudaMemsetParams& fill);
Work makeLaunch(Runtime& runtime, const cudaKernelNodeParams& request, std::size_t sharedBytes, bool cooperative);
Work makeHostFunction(std::function<void()> function);

RegisteredKernel& kernelBehind(Runtime& runtime, const void* stub);
const Kernel& checkedKernel(Runtime& runtime, const RegisteredKernel& registered);
std::size_t dynamicSharedLimit(Runtime& runtime, const RegisteredKernel& registered);
Allocation& variableBehind(Runtime& runtime, const void* symbol);
Allocation& allocateBuffer(Runtime& runtime, MemoryKind kind, std::size_t bytes);

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

}  // namespace gpulab::sim
