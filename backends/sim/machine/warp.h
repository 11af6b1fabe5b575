// A warp: its calls in progress, and the paths that its lanes have split into.
#pragma once

#include <vector>

#include "checks/async_copies.h"
#include "checks/load_waits.h"
#include "checks/origins.h"
#include "machine/lanes.h"

namespace gpulab::sim {

// Which bits of a frame's registers are undefined, in the registers' own layout. Unused until one is.
struct UndefinedBits {
  bool inUse = false;
  std::vector<LaneStorage> bits;
  std::vector<OriginId> origins;  // By offset / sizeof(LaneStorage); 0 if the whole register is defined.
};

// One call of a function, by the lanes that made it together.
struct Frame {
  const Function* function = nullptr;
  Frame* caller = nullptr;
  std::uint32_t callPosition = 0;
  SiteId callSite = noSite;  // The innermost in the user's code.
  int depth = 0;
  std::uint32_t firstObject = 0;
  LaneMask lanes = 0;  // Those that have not yet returned.

  std::vector<LaneStorage> registers;
  std::vector<std::byte> locals;  // Lane after lane.
  std::vector<std::uint8_t> localState;
  std::size_t localStride = 0;
  UndefinedBits undefined;
};

enum class PathState : std::uint8_t { Ready, Asleep, AtCollective, AtBarrier, AtPartialBarrier, AtGridBarrier };

// Lanes that are at the same instruction of the same call.
struct Path {
  Frame* frame = nullptr;
  std::uint32_t position = 0;
  LaneMask lanes = 0;
  PathState state = PathState::Ready;
  int roundsWaited = 0;

  [[nodiscard]] const Instruction& instruction() const { return frame->function->code[position]; }
  // Callees first and then the lowest instruction, so that the lanes which are behind catch up and paths merge.
  [[nodiscard]] bool isBehind(const Path& other) const {
    return frame->depth != other.frame->depth ? frame->depth > other.frame->depth : position < other.position;
  }
};

struct Warp {
  int index = 0;
  std::uint32_t firstThread = 0;
  LaneMask allLanes = 0;
  LaneMask liveLanes = 0;
  std::vector<Path> paths;
  std::array<PerLane<std::uint32_t>, 3> threadIndex{};
  AsyncCopies asyncCopies;

  // A warp that reads the same values from the same places again and again is waiting, and lets others run.
  std::array<std::uint64_t, 4> recentPolls{};
  std::size_t pollCount = 0;
  bool isSpinning = false;

  LoadWaits loadWaits;

  std::uint64_t bytesReadByEachLane = 0;
  PerLane<std::uint64_t> bytesReadByLane{};  // On top of that.
  std::uint64_t mostBytesReadByALane = 0;

  void countRead(int lane, int bytes) {
    mostBytesReadByALane = std::max(mostBytesReadByALane, bytesReadByLane[lane] += bytes);
  }
};

}  // namespace gpulab::sim
