// Loads and stores with cache hints, and questions about address spaces.
#pragma once

#include <stddef.h>

#include "attributes.h"

namespace gpulab_sim {

// The type that moves this many bytes in one access.
template <size_t Bytes>
struct Access {
  typedef unsigned Word __attribute__((vector_size(Bytes), may_alias));
};
#define GPULAB_SCALAR_ACCESS(Scalar)                \
  template <>                                       \
  struct Access<sizeof(Scalar)> {                   \
    typedef Scalar Word __attribute__((may_alias)); \
  }
GPULAB_SCALAR_ACCESS(unsigned char);
GPULAB_SCALAR_ACCESS(unsigned short);
GPULAB_SCALAR_ACCESS(unsigned);
GPULAB_SCALAR_ACCESS(unsigned long long);
#undef GPULAB_SCALAR_ACCESS

// Keeps a parameter out of template argument deduction.
template <class Value>
struct Exactly {
  using Type = Value;
};

}  // namespace gpulab_sim

// The simulator has no caches, so a hint changes nothing.
#define GPULAB_LOAD(name, qualifier)                                 \
  template <class Value>                                             \
  GPULAB_DEVICE Value name(const Value* address) {                   \
    if constexpr (__is_class(Value)) {                               \
      using Word = typename gpulab_sim::Access<sizeof(Value)>::Word; \
      Word word = *reinterpret_cast<qualifier Word*>(address);       \
      return __builtin_bit_cast(Value, word);                        \
    } else {                                                         \
      return *static_cast<qualifier Value*>(address);                \
    }                                                                \
  }
#define GPULAB_STORE(name)                                                                   \
  template <class Value>                                                                     \
  GPULAB_DEVICE void name(Value* address, typename gpulab_sim::Exactly<Value>::Type value) { \
    using Word = typename gpulab_sim::Access<sizeof(Value)>::Word;                           \
    *reinterpret_cast<Word*>(address) = __builtin_bit_cast(Word, value);                     \
  }
GPULAB_LOAD(__ldg, const)
GPULAB_LOAD(__ldca, const)
GPULAB_LOAD(__ldcg, const)
GPULAB_LOAD(__ldcs, const)
GPULAB_LOAD(__ldlu, const)
GPULAB_LOAD(__ldcv, const volatile)
GPULAB_STORE(__stwb)
GPULAB_STORE(__stcg)
GPULAB_STORE(__stcs)
GPULAB_STORE(__stwt)
#undef GPULAB_STORE
#undef GPULAB_LOAD

#define GPULAB_ADDRESS_SPACE(name, Name, space)                                                       \
  GPULAB_DEVICE unsigned __is##Name(const void* pointer) { return __nvvm_isspacep_##space(pointer); } \
  GPULAB_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {                                \
    size_t address;                                                                                   \
    asm("cvta.to." #space ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                             \
    return address;                                                                                   \
  }                                                                                                   \
  GPULAB_DEVICE void* __cvta_##name##_to_generic(size_t address) {                                    \
    void* pointer;                                                                                    \
    asm("cvta." #space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                                \
    return pointer;                                                                                   \
  }
GPULAB_ADDRESS_SPACE(global, Global, global)
GPULAB_ADDRESS_SPACE(shared, Shared, shared)
GPULAB_ADDRESS_SPACE(constant, Constant, const)
GPULAB_ADDRESS_SPACE(local, Local, local)
#undef GPULAB_ADDRESS_SPACE
