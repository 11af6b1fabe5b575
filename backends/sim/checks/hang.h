// Stops kernels that never end: at once if they come back to an earlier state, and otherwise by a budget of steps.
#pragma once

#include <span>

#include "machine/lanes.h"

namespace gpulab::sim {

class Block;

// Brent's method: compares each state with one that is kept at ever longer intervals.
class CycleFinder {
 public:
  bool repeats(std::uint64_t fingerprint);
  [[nodiscard]] bool hasJustKept() const { return sinceKept == 0; }

 private:
  std::uint64_t kept = 0;
  std::uint64_t sinceKept = 0;
  std::uint64_t interval = 1;
};

struct Loop {
  int depth = INT32_MAX;
  std::uint32_t length = 0;
  SiteId site = noSite;
  int warp = 0;
  LaneMask lanes = 0;
};

// Watches one block.
struct LoopWatch {
  static constexpr std::uint64_t checkInterval = 1 << 18;

  // The outermost loop that still goes round is the one that never ends.
  void noteLoop(int depth, std::uint32_t length, SiteId site, int warp, LaneMask lanes) {
    if (depth < outermost.depth || (depth == outermost.depth && length > outermost.length)) {
      outermost = {depth, length, site, warp, lanes};
    }
  }
  // Stops the kernel if the budget is spent.
  bool isRepeating(Block& block);

  std::uint64_t nextCheck = checkInterval;
  bool suspectsHang = false;
  Loop outermost;
  Loop outermostBefore;
  CycleFinder cycles;
  // While no branch looks at memory, the registers that branches depend on are all the state that matters.
  bool controlSawMemory = false;
  CycleFinder controlCycles;
};

// Watches the resident blocks through rounds in which none finishes and no more can start.
class GridWatch {
 public:
  // Stops the kernel once it is clear that none ever will.
  void observe(std::span<Block* const> resident, bool allRepeat, bool blocksAreLeft);

 private:
  CycleFinder cycles;
  std::uint64_t globalChanges = UINT64_MAX;
  std::uint64_t stepsAtLastChange = 0;
};

}  // namespace gpulab::sim
