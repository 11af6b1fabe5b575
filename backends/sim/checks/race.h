// Finds accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include "checks/access_log.h"
#include "machine/pages.h"
#include "ptx/round_up.h"

namespace gpulab::sim {

// The latest accesses to one page: for each word, or for each byte once something smaller than a word is accessed.
// Two reads and two writes are enough to show a race, as long as they are the two that are farthest apart.
class RaceShadow {
 public:
  explicit RaceShadow(std::size_t bytes) : bytes(bytes) {}

  void read(const Access& access, LaneMask lanes);
  // `unchanged` are the lanes that wrote the value which was already there.
  void write(const Access& access, LaneMask lanes, LaneMask unchanged);
  void clear() { *this = RaceShadow(bytes); }

 private:
  class Checker;
  using ReadPair = std::array<Stamp, 2>;

  // Returns whether a log took the access. If not, the cells are up to date.
  bool log(const Access& access, LaneMask lanes, bool writes);
  [[nodiscard]] std::size_t cellCount() const { return roundUp(bytes, 16) >> cellBits; }
  void splitIntoBytes(Arena& arena);

  std::size_t bytes;
  int cellBits = 2;
  // Each is allocated on first use.
  Stamp* lastWrites = nullptr;
  Stamp* otherWrites = nullptr;
  Stamp* coveredWrites =
      nullptr;  // Plain writes that atomics have replaced, and that later atomics can still race with.
  ReadPair* reads = nullptr;
  SharedReadLog sharedReads;
  StreamingLog streaming;
};

}  // namespace gpulab::sim
