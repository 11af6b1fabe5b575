
#include "base/language/language.h"
#include "checks/describe.h"
#include "runtime/runtime.h"

namespace gpulab::sim {

void reportLeaks(Runtime& runtime) {
  // After a fault, freeing fails too.
  if (runtime.stickyError != cudaSuccess || !runtime.device.settings.checks) return;
  struct Leak {
    const Allocation* first = nullptr;
    std::uint64_t buffers = 0;
    std::uint64_t bytes = 0;
  };
  std::map<std::pair<std::string, std::uint32_t>, Leak> leaks;
  for (auto& [address, buffer] : runtime.device.memory.all()) {
    const bool isOwed =
        !buffer.freed && !buffer.freeIsQueued && !buffer.isVariable && buffer.kind != MemoryKind::Registered;
    if (!isOwed || std::exchange(buffer.leakReported, true)) continue;
    if (const auto line = runtime.reporter.lineOf(buffer.allocatedAt)) {
      Leak& leak = leaks[{line->file, line->line}];
      leak = {leak.first != nullptr ? leak.first : &buffer, leak.buffers + 1, leak.bytes + buffer.bytes};
    }
  }
  for (const auto& [line, leak] : leaks) {
    const MemoryKind kind = leak.first->kind;
    const std::string release = kind == MemoryKind::Pinned  ? "cudaFreeHost"
                                : kind == MemoryKind::Array ? "cudaFreeArray"
                                : kind == MemoryKind::Heap  ? tr("free or delete")
                                                            : "cudaFree";
    runtime.reporter.report(
        {FindingKind::Leak,
         Severity::Warning,
         tr("the program never frees {} ({})", countOf(leak.buffers, "buffer"), countOf(leak.bytes, "byte")),
         {{leak.first->allocatedAt, tr("allocated here")}},
         tr("call {} when the buffer is no longer needed", release)});
  }
}

}  // namespace gpulab::sim
