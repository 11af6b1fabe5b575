// CUDA's intrinsics and qualifiers that HIP lacks. The functions are templates, so that HIP's own function is preferred
// where there is one, and so is a program's own.
#pragma once

#include <gpu/runtime.h>

#include <type_traits>

#define __grid_constant__

template <typename = void>
__device__ void __trap() {
  __builtin_trap();
}

// CUDA promises a pause of between none and twice the time that is asked for.
template <typename = void>
__device__ void __nanosleep(unsigned nanoseconds) {
  if (nanoseconds >= 64) __builtin_amdgcn_s_sleep(1);  // About 64 cycles.
}

template <typename = void>
__device__ float __tanhf(float x) {
  return tanhf(x);
}

// CUDA has these on the host too.
template <typename = void>
__host__ float rsqrtf(float x) {
  return 1 / sqrtf(x);
}
template <typename = void>
__host__ double rsqrt(double x) {
  return 1 / sqrt(x);
}

#define GPU_DOT_PRODUCT(Sum, Byte, Bytes)                                                     \
  template <typename = void>                                                                  \
  __device__ Sum __dp4a(Sum a, Sum b, Sum sum) {                                              \
    unsigned total = sum;                                                                     \
    for (int shift = 0; shift < 32; shift += 8) total += Byte(a >> shift) * Byte(b >> shift); \
    return total;                                                                             \
  }                                                                                           \
  template <typename = void>                                                                  \
  __device__ Sum __dp4a(Bytes a, Bytes b, Sum sum) {                                          \
    return unsigned(sum) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                     \
  }
GPU_DOT_PRODUCT(int, int8_t, char4)
GPU_DOT_PRODUCT(unsigned, uint8_t, uchar4)
#undef GPU_DOT_PRODUCT

// These hints change only how long a cache keeps the data.
#define GPU_HINTED_LOAD(name)           \
  template <typename T>                 \
  __device__ T name(const T* address) { \
    return *address;                    \
  }
#define GPU_HINTED_STORE(name)                                  \
  template <typename T>                                         \
  __device__ void name(T* address, std::remove_cv_t<T> value) { \
    *address = value;                                           \
  }
GPU_HINTED_LOAD(__ldca)
GPU_HINTED_LOAD(__ldcs)
GPU_HINTED_LOAD(__ldlu)
GPU_HINTED_STORE(__stwb)
GPU_HINTED_STORE(__stcs)
#undef GPU_HINTED_STORE
#undef GPU_HINTED_LOAD

namespace gpu::backend {

// An unsigned type of T's size, which moves a T in one access.
template <typename T>
using WordFor = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<
        sizeof(T) == 2, uint16_t,
        std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 8, uint64_t, __uint128_t>>>>;

}  // namespace gpu::backend

// These bypass the L1 cache, so that one block sees what another wrote. On AMD a volatile access does that.
#define GPU_UNCACHED_LOAD(name)                                                       \
  template <typename T>                                                               \
  __device__ T name(const T* address) {                                               \
    auto word = *reinterpret_cast<const volatile gpu::backend::WordFor<T>*>(address); \
    static_assert(sizeof word == sizeof(T));                                          \
    T value;                                                                          \
    __builtin_memcpy(static_cast<void*>(&value), &word, sizeof value);                \
    return value;                                                                     \
  }
#define GPU_UNCACHED_STORE(name)                                 \
  template <typename T>                                          \
  __device__ void name(T* address, std::remove_cv_t<T> value) {  \
    gpu::backend::WordFor<T> word;                               \
    static_assert(sizeof word == sizeof(T));                     \
    __builtin_memcpy(&word, &value, sizeof word);                \
    *reinterpret_cast<volatile decltype(word)*>(address) = word; \
  }
GPU_UNCACHED_LOAD(__ldcg)
GPU_UNCACHED_LOAD(__ldcv)
GPU_UNCACHED_STORE(__stcg)
GPU_UNCACHED_STORE(__stwt)
#undef GPU_UNCACHED_STORE
#undef GPU_UNCACHED_LOAD
