// The shadow memory of the race checker.
#pragma once

#include "base/utility/round_up.h"
#include "machine/pages.h"
#include "observers/checks/access_log.h"

namespace gpulab::sim {

// The latest accesses to one page: for each word, or for each byte once something smaller than a word is accessed.
// Two reads and two writes are enough to show a race, as long as they are the two that are farthest apart.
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

  // Returns whether a log took the access. If not, the cells are up to date.
  bool log(const OrderedAccess& ordered, LaneMask lanes, bool writes);
  [[nodiscard]] std::size_t cellCount() const { return roundUp(bytes, 16) >> cellBits; }
  void splitIntoBytes(Arena& arena);

  std::size_t bytes;
  int cellBits = 2;
  // Each is allocated on first use.
  Epoch* lastWrites = nullptr;
  Epoch* otherWrites = nullptr;    // A second write that does not race with the last: an atomic, or of the same value.
  Epoch* coveredWrites = nullptr;  // A plain write that atomics have replaced, and that later atomics can race with.
  ReadPair* reads = nullptr;
  SharedReadLog sharedReads;
  StreamingLog streaming;
};

}  // namespace gpulab::sim
