// Accesses to global memory that say how the caches should treat them.
#pragma once

#include <gpu/runtime.h>
// The backend's primitives need the runtime first.
#include <gpu/backend/cache.h>

#include <type_traits>

// Asks for the cache line at this address to be brought into the L2 cache, and does not wait. It is only a hint, and
// some devices ignore it. The address must be inside an allocation.
__device__ __forceinline__ void gpuPrefetch(const void* address) { gpu::backend::prefetch(address); }

// A word that one block stores while others load it. It is never torn, and never stale for ever in a register or in a
// multiprocessor's own cache. These order no other access: pack a flag and its data into one word, or use
// __threadfence() before the store and after the load.
template <typename Word>
__device__ __forceinline__ Word gpuLoadRelaxed(const Word* address) {
  static_assert(std::is_integral_v<Word> && (sizeof(Word) == 4 || sizeof(Word) == 8), "use an integer of 4 or 8 bytes");
  return gpu::backend::loadRelaxed(address);
}
template <typename Word>
__device__ __forceinline__ void gpuStoreRelaxed(Word* address, std::common_type_t<Word> value) {
  static_assert(std::is_integral_v<Word> && (sizeof(Word) == 4 || sizeof(Word) == 8), "use an integer of 4 or 8 bytes");
  gpu::backend::storeRelaxed(address, value);
}
