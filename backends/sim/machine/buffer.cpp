#include "machine/buffer.h"

#include <algorithm>

namespace gpulab::sim {

void SavedBytes::save(const void* bytes, std::size_t count, Arena& arena) {
  const auto* first = static_cast<const std::uint8_t*>(bytes);
  filler = *first;
  if (std::memcmp(first, first + 1, count - 1) == 0) return;
  copy = arena.allocateZeroed<std::uint8_t>(count);
  std::memcpy(copy, bytes, count);
}

void SavedBytes::restore(void* bytes, std::size_t count) const {
  copy != nullptr ? std::memcpy(bytes, copy, count) : std::memset(bytes, filler, count);
}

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
  page.isSaved = true;
  page.savedData.save(allocation.data + offset, page.bytes, arena);
  if (allocation.state != nullptr) page.savedState.save(allocation.state + offset, page.bytes, arena);
}

void Buffer::restore() {
  for (const auto& page : pages) {
    if (!page->isSaved || allocation.freed) continue;
    const std::size_t offset = page->number * watchedPageBytes;
    page->savedData.restore(allocation.data + offset, page->bytes);
    if (allocation.state != nullptr) page->savedState.restore(allocation.state + offset, page->bytes);
  }
}

void Buffer::forgetAccesses() {
  for (const auto& page : pages) page->races.clear();
}

void Buffer::addTo(Footprint& footprint) {
  std::ranges::sort(pages, {}, [](const auto& page) { return page->number; });
  for (const auto& page : pages) {
    std::ranges::sort(page->touches, {}, &Touch::kind);
    footprint.push_back({allocation.begin, page->number, std::move(page->touches)});
  }
}

}  // namespace gpulab::sim
