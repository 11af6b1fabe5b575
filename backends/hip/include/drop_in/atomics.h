// CUDA's atomic functions that some versions of HIP lack. They are templates, so that HIP's own function is preferred
// where there is one, and so is a program's own.
#pragma once

#include <gpu/runtime.h>

#include <type_traits>

#define GPU_SIGNED_64_BIT_ATOMIC(name, builtin)                                 \
  template <typename = void>                                                    \
  __device__ long long name(long long* address, long long value) {              \
    return builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
  }
GPU_SIGNED_64_BIT_ATOMIC(atomicMin, __hip_atomic_fetch_min)
GPU_SIGNED_64_BIT_ATOMIC(atomicMax, __hip_atomic_fetch_max)
GPU_SIGNED_64_BIT_ATOMIC(atomicAnd, __hip_atomic_fetch_and)
GPU_SIGNED_64_BIT_ATOMIC(atomicOr, __hip_atomic_fetch_or)
GPU_SIGNED_64_BIT_ATOMIC(atomicXor, __hip_atomic_fetch_xor)
#undef GPU_SIGNED_64_BIT_ATOMIC

namespace gpu::backend {

// Replaces *address by update(*address) in one atomic step, and returns the old value. T has 2 or 4 bytes.
template <typename T, typename Update>
__device__ T updateAtomically(T* address, Update update) {
  auto* bits = reinterpret_cast<std::conditional_t<sizeof(T) == 2, unsigned short, unsigned>*>(address);
  auto oldBits = __hip_atomic_load(bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), newBits = oldBits;
  T old;
  do {
    __builtin_memcpy(static_cast<void*>(&old), &oldBits, sizeof old);
    T updated = update(old);
    __builtin_memcpy(&newBits, &updated, sizeof updated);
  } while (!__hip_atomic_compare_exchange_strong(bits, &oldBits, newBits, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                 __HIP_MEMORY_SCOPE_AGENT));
  return old;
}

}  // namespace gpu::backend

template <typename = void>
__device__ unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  return gpu::backend::updateAtomically(address, [=](unsigned short old) { return old == expected ? value : old; });
}

// What is atomic for the whole device is also atomic for one block.
#define GPU_BLOCK_ATOMIC(name)                              \
  template <typename T, typename... Values>                 \
  __device__ T name##_block(T* address, Values... values) { \
    return name(address, static_cast<T>(values)...);        \
  }
GPU_BLOCK_ATOMIC(atomicAdd)
GPU_BLOCK_ATOMIC(atomicSub)
GPU_BLOCK_ATOMIC(atomicExch)
GPU_BLOCK_ATOMIC(atomicMin)
GPU_BLOCK_ATOMIC(atomicMax)
GPU_BLOCK_ATOMIC(atomicInc)
GPU_BLOCK_ATOMIC(atomicDec)
GPU_BLOCK_ATOMIC(atomicCAS)
GPU_BLOCK_ATOMIC(atomicAnd)
GPU_BLOCK_ATOMIC(atomicOr)
GPU_BLOCK_ATOMIC(atomicXor)
#undef GPU_BLOCK_ATOMIC
