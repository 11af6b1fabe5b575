// Finds accesses to the same bytes, one of them a write, that nothing orders.
#pragma once

#include "checks/ordering.h"
#include "machine/pages.h"

namespace gpulab::sim {

struct Access;

// Memory is watched, saved and marked in pages of this size, whatever the host's is.
constexpr int watchedPageBits = 12;
constexpr std::size_t watchedPageBytes = 1 << watchedPageBits;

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
  struct DeferredRead {
    Stamp stamp;  // Of the warp's first lane.
    LaneMask lanes;
    int bytes;
    PerLane<std::uint16_t> offsets;

    DeferredRead(const Stamp& stamp, LaneMask lanes, int bytes) : stamp(stamp), lanes(lanes), bytes(bytes) {}
  };

  bool defer(const Access& access, LaneMask lanes);
  void enterInterval(const BlockOrder& order);

  [[nodiscard]] std::size_t cellCount() const { return (bytes + 15) / 16 * 16 >> cellBits; }
  void splitIntoBytes(Arena& arena);

  std::size_t bytes;
  int cellBits = 2;
  // Each is allocated on first use.
  Stamp* lastWrites = nullptr;
  Stamp* otherWrites = nullptr;
  Stamp* coveredWrites =
      nullptr;  // Plain writes that atomics have replaced, and that later atomics can still race with.
  ReadPair* reads = nullptr;

  // Most reads of shared memory lie between two barriers with no write, and so cannot race. They are only listed, and
  // entered in the cells if a write does come.
  std::vector<DeferredRead> deferred;
  std::pair<std::uint32_t, std::uint32_t> interval;  // The block, and the time of its last barrier.
  bool writtenInInterval = false;
};

}  // namespace gpulab::sim
