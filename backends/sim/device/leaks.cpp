
#include "base/language/phrase.h"
#include "device/device.h"
#include "observers/describe.h"

namespace gpulab::sim {

void reportLeaks(Device& device) {
  // After a kernel fault cudaFree fails too, and after any error a program is likely to end early.
  if (device.hasAnyFailed() || device.reporter.errorCount() != 0 || !device.gpu.settings.checks) return;
  struct Leak {
    const Allocation* first = nullptr;
    std::uint64_t buffers = 0;
    std::uint64_t bytes = 0;
  };
  std::map<std::pair<std::string, std::uint32_t>, Leak> leaks;
  for (auto& [address, buffer] : device.gpu.memory.all()) {
    const bool isOwed =
        !buffer.freed && !buffer.freeIsQueued && !buffer.isVariable && buffer.kind != MemoryKind::registered;
    if (!isOwed || std::exchange(buffer.leakReported, true)) continue;
    if (const auto line = device.reporter.lineOf(buffer.allocatedAt)) {
      Leak& leak = leaks[{line->file, line->line}];
      leak = {leak.first != nullptr ? leak.first : &buffer, leak.buffers + 1, leak.bytes + buffer.bytes};
    }
  }
  // A program that frees nothing has made one mistake.
  std::map<MemoryKind, std::pair<Leak, std::vector<Location>>> byKind;
  for (const auto& [line, leak] : leaks) {
    auto& [total, locations] = byKind[leak.first->kind == MemoryKind::managed ? MemoryKind::device : leak.first->kind];
    total = {leak.first, total.buffers + leak.buffers, total.bytes + leak.bytes};
    locations.push_back({leak.first->allocatedAt, phrase("allocated here")});
  }
  for (const auto& [kind, leaked] : byKind) {
    const auto& [total, locations] = leaked;
    const Phrase release = kind == MemoryKind::pinned  ? "cudaFreeHost"
                           : kind == MemoryKind::array ? "cudaFreeArray"
                           : kind == MemoryKind::heap  ? phrase("free or delete")
                                                       : "cudaFree";
    device.reporter.report(
        {FindingKind::leak, Severity::warning,
         phrase("the program never frees {} ({})", countOf(total.buffers, "buffer"), countOf(total.bytes, "byte")),
         locations, phrase("call {} when the buffer is no longer needed", release)});
  }
}

}  // namespace gpulab::sim
