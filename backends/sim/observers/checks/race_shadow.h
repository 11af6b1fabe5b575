// The shadow memory of the race checker.
#pragma once

#include "base/utility/round_up.h"
#include "machine/pages.h"
#include "observers/checks/interval_log.h"
#include "observers/checks/streaming_log.h"

namespace gpulab::sim {

// The latest accesses to one page. There is a cell for each 4-byte word, or for each byte once the page has had a
// smaller access. A cell keeps only two reads and a few writes. It prefers those whose threads are farthest apart (in
// different blocks, then in different warps), because a later access is least likely to be ordered after both.
class RaceShadow {
 public:
  // For shared memory, and for global memory.
  explicit RaceShadow(std::size_t bytes) : bytes(bytes), sharedLog(std::make_unique<IntervalLog>(bytes)) {}
  explicit RaceShadow(const BufferPage& page) : bytes(page.bytes) {}

  // `unchanged` are the lanes that wrote the value which was already there.
  void check(const OrderedAccess& ordered, LaneMask lanes, bool writes, LaneMask unchanged);
  // For shared memory. Returns false if it has done nothing, and the load needs check().
  bool logQuietRead(const OrderedAccess& ordered) { return sharedLog->addQuietRead(ordered); }
  // For global memory.
  void clear();

 private:
  class Checker;
  using ReadPair = std::array<Epoch, 2>;

  // For an access that the log has refused.
  void checkInCells(const OrderedAccess& ordered, LaneMask lanes, bool writes, LaneMask unchanged);
  [[nodiscard]] std::size_t cellCount() const { return roundUp(bytes, 16) >> cellBits; }
  void splitIntoBytes(Arena& arena);

  std::size_t bytes;
  int cellBits = 2;
  // Each of these arrays of cells is allocated on first use.
  Epoch* lastWrites = nullptr;
  // An earlier write, unordered with the last but harmless: atomic, or of the same value.
  Epoch* otherWrites = nullptr;
  // The last plain write before an atomic or volatile one. Later accesses can race with it.
  Epoch* plainWritesBeforeAtomics = nullptr;
  ReadPair* reads = nullptr;
  std::unique_ptr<IntervalLog> sharedLog;
  StreamingLog streaming;
};

}  // namespace gpulab::sim
