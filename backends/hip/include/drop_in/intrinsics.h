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
GPU_HINTED_STORE(__stcg)
GPU_HINTED_STORE(__stcs)
GPU_HINTED_STORE(__stwt)
#undef GPU_HINTED_STORE
#undef GPU_HINTED_LOAD

// These two bypass the L1 cache, so that a block sees what another one wrote. On AMD a volatile load does that.
template <typename T>
__device__ T __ldcv(const T* address) {
  using Word = std::conditional_t<alignof(T) >= sizeof(unsigned), unsigned, unsigned char>;
  Word words[sizeof(T) / sizeof(Word)];
  auto* from = reinterpret_cast<const volatile Word*>(address);
  for (Word& word : words) word = *from++;
  T value;
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}
template <typename T>
__device__ T __ldcg(const T* address) {
  return __ldcv(address);
}
