#include "launch/undo.h"

#include <cstring>

namespace gpulab::sim {

SavedBytes SavedBytes::of(std::span<const std::byte> bytes, SpillLog& log) {
  if (std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) != 0) return {log.append(bytes), true};
  return {.filler = std::to_integer<std::uint8_t>(bytes[0])};
}

void SavedBytes::restore(std::span<std::byte> bytes, const SpillLog& log) const {
  if (isInLog) return log.read(position, bytes);
  std::ranges::fill(bytes, std::byte{filler});
}

[[gnu::noinline]] void UndoLog::save(SavedPage& saved) {
  const BufferPage& page = saved.page;
  SpillLog& log = block.worker.savedPages;
  saved.data = SavedBytes::of({page.allocation.data + page.offset, page.bytes}, log);
  if (const ByteStates* states = page.allocation.states.get()) {
    const std::uint8_t* details = states->detailsOf(page.number());
    saved.states = details != nullptr ? SavedBytes::of(std::as_bytes(std::span(details, page.bytes)), log)
                                      : SavedBytes{.filler = states->at(page.offset)};
  }
  saved.log = &log;
}

void UndoLog::Shared::undo() {
  pages.forEach([](const SavedPage& saved) {
    const BufferPage& page = saved.page;
    if (saved.log == nullptr || page.allocation.freed) return;
    saved.data.restore({page.allocation.data + page.offset, page.bytes}, *saved.log);
    ByteStates* states = page.allocation.states.get();
    if (states == nullptr) return;
    if (!saved.states.isInLog) return states->fill(page.offset, page.bytes, saved.states.filler);
    saved.states.restore(std::as_writable_bytes(std::span(states->edit(page.number()), page.bytes)), *saved.log);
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
