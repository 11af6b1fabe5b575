// Asynchronous copies to shared memory. The simulator copies at once, so there is never anything to wait for.
#pragma once

#include "gpulab_sim/language.h"

namespace gpulab_sim {

template <size_t Bytes>
GPULAB_DEVICE void copyInOneAccess(void* destination, const void* source) {
  using Word = typename Access<Bytes>::Word;
  *static_cast<Word*>(destination) = *static_cast<const Word*>(source);
}

}  // namespace gpulab_sim

// `bytes` is 4, 8 or 16, and the last `zeroFill` of them are zeroed instead of read.
GPULAB_DEVICE void __pipeline_memcpy_async(void* destination, const void* source, size_t bytes, size_t zeroFill = 0) {
  if (zeroFill != 0) {
    for (size_t i = 0; i < bytes; i++) {
      static_cast<char*>(destination)[i] = i + zeroFill < bytes ? static_cast<const char*>(source)[i] : 0;
    }
  } else if (bytes == 16) {
    gpulab_sim::copyInOneAccess<16>(destination, source);
  } else if (bytes == 8) {
    gpulab_sim::copyInOneAccess<8>(destination, source);
  } else {
    assert(bytes == 4 && "__pipeline_memcpy_async copies 4, 8 or 16 bytes");
    gpulab_sim::copyInOneAccess<4>(destination, source);
  }
}

GPULAB_DEVICE void __pipeline_commit() {}
GPULAB_DEVICE void __pipeline_wait_prior(size_t /*pendingBatches*/) {}
