// Asynchronous copies to shared memory.
#pragma once

#include "gpulab_sim/language.h"

namespace gpulab_sim {

template <size_t Bytes>
GPULAB_DEVICE void startCopy(void* destination, const void* source) {
  if (__nvvm_isspacep_shared(destination)) {
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(destination));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(source), "n"(Bytes) : "memory");
  } else {
    using Word = typename Access<Bytes>::Word;
    *static_cast<Word*>(destination) = *static_cast<const Word*>(source);
  }
}

// The instruction takes a constant. As in CUDA, a larger number than 8 counts as 8.
template <size_t Most = 8>
GPULAB_DEVICE void waitForCopies(size_t pendingBatches) {
  if (pendingBatches >= Most) {
    asm volatile("cp.async.wait_group %0;" ::"n"(Most) : "memory");
  } else if constexpr (Most > 0) {
    waitForCopies<Most - 1>(pendingBatches);
  }
}

}  // namespace gpulab_sim

// `bytes` is 4, 8 or 16, and the last `zeroFill` of them are zeroed instead of read.
GPULAB_DEVICE void __pipeline_memcpy_async(void* destination, const void* source, size_t bytes, size_t zeroFill = 0) {
  if (zeroFill != 0) {
    for (size_t i = 0; i < bytes; i++) {
      static_cast<char*>(destination)[i] = i + zeroFill < bytes ? static_cast<const char*>(source)[i] : 0;
    }
  } else if (bytes == 16) {
    gpulab_sim::startCopy<16>(destination, source);
  } else if (bytes == 8) {
    gpulab_sim::startCopy<8>(destination, source);
  } else {
    assert(bytes == 4 && "__pipeline_memcpy_async copies 4, 8 or 16 bytes");
    gpulab_sim::startCopy<4>(destination, source);
  }
}

GPULAB_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
GPULAB_DEVICE void __pipeline_wait_prior(size_t pendingBatches) { gpulab_sim::waitForCopies(pendingBatches); }
