// A warp: its calls in progress, and the paths that its lanes have split into.
#pragma once

#include <vector>

#include "machine/async_copies.h"
#include "machine/lanes.h"
#include "machine/warp_clock.h"

namespace gpulab::sim {

// One call of a function, by the lanes that made it together.
struct Frame {
  std::uint32_t index = 0;        // Among its block's frames, which are reused.
  bool isObserved = false;        // An observer wants the `instruction` event for every instruction.
  bool isAlwaysObserved = false;  // It wants that until the function returns.
  const Function* function = nullptr;
  Frame* caller = nullptr;
  std::uint32_t callPosition = 0;
  SiteId callSite = noSite;  // The site of the innermost call that is in the user's code.
  int depth = 0;
  std::uint32_t firstObject = 0;
  LaneMask lanes = 0;  // Those that have not yet returned.

  std::vector<LaneStorage> registers;
  std::vector<std::byte> locals;  // See LocalMemory.
};

enum class PathState : std::uint8_t { ready, asleep, atCollective, atBarrier, atPartialBarrier, atGridBarrier };

// Lanes that are at the same instruction of the same call.
struct LanePath {
  Frame* frame = nullptr;
  std::uint32_t position = 0;
  LaneMask lanes = 0;
  PathState state = PathState::ready;
  int roundsWaited = 0;

  [[nodiscard]] const Instruction& instruction() const { return frame->function->code[position]; }
  // A deeper call is behind, and then a lower position. Running the path that is behind first makes lanes reconverge.
  [[nodiscard]] bool isBehind(const LanePath& other) const {
    return frame->depth != other.frame->depth ? frame->depth > other.frame->depth : position < other.position;
  }
};

struct Warp {
  int index = 0;
  std::uint32_t firstThread = 0;
  LaneMask allLanes = 0;
  LaneMask liveLanes = 0;
  Frame* entryFrame = nullptr;
  std::vector<LanePath> paths;
  std::array<PerLane<std::uint32_t>, 3> threadIndex{};
  AsyncCopies asyncCopies;
  WarpClock clock;

  // Hashes of the latest volatile and atomic reads. A warp that repeats one is spinning, and yields to the others.
  std::array<std::uint64_t, 4> recentPolls{};
  std::size_t pollCount = 0;
  bool isSpinning = false;
};

}  // namespace gpulab::sim
