// Host memory that costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace gpulab::sim {

// Global memory is locked, checked and saved for undo in pages of this size, whatever the host's page size is.
constexpr int watchedPageBits = 12;
constexpr std::size_t watchedPageBytes = 1 << watchedPageBits;

struct ReleasePages {
  std::size_t bytes = 0;
  void operator()(std::byte* memory) const;
};
using Pages = std::unique_ptr<std::byte, ReleasePages>;

// Zeroed. Throws std::bad_alloc.
Pages allocatePages(std::size_t bytes);

// For memory that is likely to be used densely, which then takes far fewer page faults.
void preferHugePages(void* memory, std::size_t bytes);
std::size_t hostPageBytes();

// A bump allocator whose memory lasts for one pass over a grid. It keeps some chunks for the next pass, to avoid page
// faults.
class Arena {
 public:
  template <class Value>
  Value* allocateZeroed(std::size_t count) {
    return reinterpret_cast<Value*>(take(count * sizeof(Value)));
  }
  void reset();

 private:
  std::byte* take(std::size_t bytes);

  std::vector<Pages> chunks;
  std::size_t chunksInUse = 0;
  std::size_t dirtyChunks = 0;
  std::size_t taken = 0;
};

}  // namespace gpulab::sim
