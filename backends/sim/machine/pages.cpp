#include "machine/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/utility/round_up.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t leastMappedBytes = 128 << 10;
constexpr std::size_t hugePageBytes = 2 << 20;
constexpr std::size_t chunkBytes = 2 * hugePageBytes;
constexpr std::size_t chunksKept = 4;

}  // namespace

void ReleasePages::operator()(std::byte* memory) const {
  if (bytes < leastMappedBytes) {
    std::free(memory);
  } else {
    munmap(memory, bytes);
  }
}

Pages allocatePages(std::size_t bytes) {
  void* memory = bytes < leastMappedBytes
                     ? std::calloc(std::max<std::size_t>(bytes, 1), 1)
                     : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == nullptr || memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(memory), {bytes}};
}

// A huge page takes all of its memory at the first touch. A program may allocate most of the GPU and use little of it.
void preferHugePages(void* memory, std::size_t bytes) {
  constexpr std::size_t mostDenseBytes = std::size_t{4} << 30;
  if (bytes >= hugePageBytes && bytes <= mostDenseBytes) madvise(memory, bytes, MADV_HUGEPAGE);
}

std::size_t hostPageBytes() {
  static const std::size_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

std::byte* Arena::take(std::size_t bytes) {
  bytes = roundUp(bytes, 64);
  if (chunksInUse == 0 || taken + bytes > chunkBytes) {
    if (chunksInUse++ == chunks.size()) {
      chunks.push_back(allocatePages(chunkBytes));
      // Only a large launch needs a second chunk. Huge pages save it many page faults.
      if (chunks.size() > 1) preferHugePages(chunks.back().get(), chunkBytes);
    }
    taken = 0;
  }
  std::byte* memory = chunks[chunksInUse - 1].get() + taken;
  taken += bytes;
  if (chunksInUse <= dirtyChunks) std::memset(memory, 0, bytes);
  return memory;
}

void Arena::reset() {
  chunks.resize(std::min(chunks.size(), chunksKept));
  dirtyChunks = chunks.size();
  chunksInUse = 0;
}

}  // namespace gpulab::sim
