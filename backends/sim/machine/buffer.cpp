#include "machine/buffer.h"

#include <algorithm>

namespace gpulab::sim {

Buffer::Buffer(Allocation& allocation, BufferUse initialUse)
    : allocation(allocation),
      use(initialUse),
      table(allocatePages(((allocation.bytes >> watchedPageBits) + 1) * sizeof(void*))) {}

BufferPage& Buffer::addPage(std::size_t number) {
  const std::scoped_lock lock(adding);
  if (BufferPage* known = slot(number)) return *known;
  const std::size_t bytes = std::min(watchedPageBytes, allocation.bytes - number * watchedPageBytes);
  slot(number) = pages.emplace_back(std::make_unique<BufferPage>(number, bytes)).get();
  return *pages.back();
}

void Buffer::save(BufferPage& page, Arena& arena) const {
  const std::size_t offset = page.number * watchedPageBytes;
  page.saved = arena.allocateZeroed<std::byte>(2 * page.bytes);
  std::memcpy(page.saved, allocation.data + offset, page.bytes);
  if (allocation.state != nullptr) std::memcpy(page.saved + page.bytes, allocation.state + offset, page.bytes);
}

void Buffer::restore() {
  for (const auto& page : pages) {
    if (page->saved == nullptr || allocation.freed) continue;
    const std::size_t offset = page->number * watchedPageBytes;
    std::memcpy(allocation.data + offset, page->saved, page->bytes);
    if (allocation.state != nullptr) std::memcpy(allocation.state + offset, page->saved + page->bytes, page->bytes);
  }
}

void Buffer::forgetAccesses() {
  for (const auto& page : pages) page->races.clear();
}

void Buffer::addTo(Footprint& footprint) {
  std::ranges::sort(pages, {}, [](const auto& page) { return page->number; });
  for (const auto& page : pages) {
    std::ranges::sort(page->touches, {},
                      [](const Touch& touch) { return std::tuple(touch.site, touch.writes, touch.isAtomic); });
    footprint.push_back({allocation.begin, page->number, std::move(page->touches)});
  }
}

}  // namespace gpulab::sim
