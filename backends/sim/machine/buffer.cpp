#include "machine/buffer.h"

namespace gpulab::sim {

Buffer::Buffer(Allocation& allocation, BufferUse initialUse, bool isReachable)
    : allocation(allocation),
      region(regionOf(allocation)),
      isReachable(isReachable),
      use(initialUse),
      table(allocatePages(((allocation.bytes >> watchedPageBits) + 1) * sizeof(void*))) {
  region.buffer = this;
}

[[gnu::noinline]] BufferPage& Buffer::addPage(std::size_t number) {
  const std::scoped_lock lock(adding);
  if (BufferPage* known = slot(number)) return *known;
  slot(number) = &pages.emplace_back(allocation, number);
  return pages.back();
}

}  // namespace gpulab::sim
