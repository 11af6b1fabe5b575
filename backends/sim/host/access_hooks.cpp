// Host code is compiled with the instrumentation of KernelAddressSanitizer, which calls one of these before each load
// and store, except those of plain local variables. They stand in for its runtime, and usually return at once.
#include <cstring>

#include "host/early_accesses.h"
#include "host/unset_reads.h"

namespace gpulab::sim {
namespace {

[[gnu::always_inline]] inline void noteHostAccess(const void* pointer, std::size_t bytes, bool writes,
                                                  const void* caller) {
  const auto address = reinterpret_cast<Address>(pointer), code = reinterpret_cast<Address>(caller);
  if (address < early_accesses::highest.load(std::memory_order_relaxed) &&
      address >= early_accesses::lowest.load(std::memory_order_relaxed)) [[unlikely]] {
    early_accesses::note({address, bytes, writes}, code);
  }
  if (!unset_reads::areWatched.load(std::memory_order_relaxed)) return;
  writes ? unset_reads::noteWrite(address, bytes) : unset_reads::noteRead(address, bytes, code);
}

}  // namespace
}  // namespace gpulab::sim

#define GPULAB_ACCESS_HOOK(name, writes, bytes, ...)      \
  void name(__VA_ARGS__) asm("__asan_" #name "_noabort"); \
  void name(__VA_ARGS__) { gpulab::sim::noteHostAccess(address, bytes, writes, __builtin_return_address(0)); }
#define GPULAB_ACCESS_HOOKS(suffix, bytes, ...)               \
  GPULAB_ACCESS_HOOK(load##suffix, false, bytes, __VA_ARGS__) \
  GPULAB_ACCESS_HOOK(store##suffix, true, bytes, __VA_ARGS__)

#pragma GCC visibility push(default)
GPULAB_ACCESS_HOOKS(1, 1, const void* address)
GPULAB_ACCESS_HOOKS(2, 2, const void* address)
GPULAB_ACCESS_HOOKS(4, 4, const void* address)
GPULAB_ACCESS_HOOKS(8, 8, const void* address)
GPULAB_ACCESS_HOOKS(16, 16, const void* address)
GPULAB_ACCESS_HOOKS(N, bytes, const void* address, std::size_t bytes)

void beforeCallThatNeverReturns() asm("__asan_handle_no_return");
int checkedMemcmp(const void* one, const void* other, std::size_t bytes) asm("__wrap_memcmp");
int checkedBcmp(const void* one, const void* other, std::size_t bytes) asm("__wrap_bcmp");
#pragma GCC visibility pop

void beforeCallThatNeverReturns() {}

int checkedMemcmp(const void* one, const void* other, std::size_t bytes) {
  gpulab::sim::unset_reads::noteUse(one, bytes);
  gpulab::sim::unset_reads::noteUse(other, bytes);
  return std::memcmp(one, other, bytes);
}

int checkedBcmp(const void* one, const void* other, std::size_t bytes) { return checkedMemcmp(one, other, bytes); }
