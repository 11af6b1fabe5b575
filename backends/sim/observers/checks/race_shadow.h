// The shadow memory of the race checker.
#pragma once

#include "base/utility/round_up.h"
#include "machine/pages.h"
#include "observers/checks/access_log.h"

namespace gpulab::sim {

// The latest accesses to one page. There is a cell for each 4-byte word, or for each byte once the page has had a
// smaller access. A cell keeps only two reads and a few writes. It prefers those whose threads are farthest apart (in
// different blocks, then in different warps), because a later access is least likely to be ordered after both.
class RaceShadow {
 public:
  explicit RaceShadow(std::size_t bytes) : bytes(bytes) {}
  explicit RaceShadow(const BufferPage& page) : bytes(page.bytes) {}

  void read(const OrderedAccess& ordered, LaneMask lanes);
  // `unchanged` are the lanes that wrote the value which was already there.
  void write(const OrderedAccess& ordered, LaneMask lanes, LaneMask unchanged);
  void clear() { *this = RaceShadow(bytes); }

 private:
  class Checker;
  using ReadPair = std::array<Epoch, 2>;

  // Tries the fast path, and returns whether the access was logged. If not, the log has been replayed into the cells.
  bool log(const OrderedAccess& ordered, LaneMask lanes, bool writes);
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
  SharedReadLog sharedReads;
  StreamingLog streaming;
};

}  // namespace gpulab::sim
