#include "launch/undo.h"

#include <cstring>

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

void UndoLog::save(SavedPage& saved) {
  const BufferPage& page = saved.page;
  saved.isSaved = true;
  saved.data.save(page.allocation.data + page.offset, page.bytes, block.worker.arena);
  if (page.allocation.state != nullptr)
    saved.state.save(page.allocation.state + page.offset, page.bytes, block.worker.arena);
}

void UndoLog::Shared::undo() {
  pages.forEach([](const SavedPage& saved) {
    const BufferPage& page = saved.page;
    if (!saved.isSaved || page.allocation.freed) return;
    saved.data.restore(page.allocation.data + page.offset, page.bytes);
    if (page.allocation.state != nullptr) saved.state.restore(page.allocation.state + page.offset, page.bytes);
  });
  for (Allocation* allocation : pass.heapAllocations) {
    if (!allocation->freed) pass.gpu.memory.release(*allocation, {});
  }
}

WrittenPages UndoLog::Shared::writtenPages() {
  WrittenPages written;
  pages.forEach([&](const SavedPage& saved) {
    const BufferPage& page = saved.page;
    if (page.allocation.freed) return;
    const std::byte* data = page.allocation.data + page.offset;
    written[page.allocation.begin + page.offset].assign(data, data + page.bytes);
  });
  return written;
}

}  // namespace gpulab::sim
