// Stops kernels that never end. It detects a kernel that returns to an earlier state, and otherwise enforces a budget
// of steps.
#pragma once

#include <unordered_map>

#include "observers/observer.h"

namespace gpulab::sim {

// Brent's cycle detection: compares each state with a saved one, and doubles the interval between saves.
class CycleFinder {
 public:
  bool repeats(std::uint64_t fingerprint);
  [[nodiscard]] bool hasJustKept() const { return sinceKept == 0; }

 private:
  std::uint64_t kept = 0;
  std::uint64_t sinceKept = 0;
  std::uint64_t interval = 1;
};

class HangChecker : public Observer {
 public:
  // Watches the resident blocks through rounds in which none finishes and no more can start.
  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), globalChanges(pass) {}

    void gridAdvanced() { grid = {}; }
    void gridBarrierReached(std::span<Block* const> /*resident*/) { grid = {}; }
    void gridStalled(const StalledGrid& stalled);

    struct GridState {
      CycleFinder cycles;
      std::uint64_t globalChanges = UINT64_MAX;
      std::uint64_t stepsAtLastChange = 0;
    };

    WorkerStates<std::uint64_t> globalChanges;                // How many accesses have changed global memory.
    std::unordered_map<const Block*, HangChecker*> checkers;  // In a serial pass.
    GridState grid;
  };

  HangChecker(const ObserverSetup& setup, Shared& shared);

  void blockStarted();
  void instruction(const Step& step) { watch.controlSawMemory |= step.instruction.feedsBranchFromMemory; }

  // Remembers the outermost loop that is still iterating, because a hang is reported at that loop.
  void loopRepeated(const Step& step, LaneMask lanes, std::uint32_t length) {
    const int depth = step.frame.depth;
    if (depth < watch.outermost.depth || (depth == watch.outermost.depth && length > watch.outermost.length)) {
      watch.outermost = {depth, length, step.site(), step.warp.index, lanes};
    }
  }

  void accessed(const Access& access, LaneMask unchanged) {
    const bool writes = access.step.instruction.opcode != Opcode::load;
    if (writes && access.region.kind == RegionKind::global && unchanged != access.lanes) ++globalChanges;
  }

  void roundEnded() {
    if (block.steps >= watch.nextCheck) checkProgress();
  }

 private:
  static constexpr std::uint64_t checkInterval = 1 << 18;

  struct Loop {
    int depth = INT32_MAX;
    std::uint32_t length = 0;
    SiteId site = noSite;
    int warp = 0;
    LaneMask lanes = 0;
  };

  struct BlockState {
    std::uint64_t nextCheck = checkInterval;
    bool suspectsHang = false;
    Loop outermost;
    Loop outermostBefore;
    CycleFinder cycles;

    // If no branch depends on memory, it is enough to compare the registers that the branches depend on.
    bool controlSawMemory = false;
    CycleFinder controlCycles;
  };

  void checkProgress();
  [[nodiscard]] SiteId findComparedNan() const;
  void forgetLoops() { watch.outermostBefore = std::exchange(watch.outermost, {}); }
  [[nodiscard]] std::uint64_t fingerprint() const;
  [[noreturn]] void reportHang(FindingKind kind, Phrase message, Phrase help, Phrase note = {});
  [[noreturn]] void reportEndlessLoop();

  std::uint64_t& globalChanges;
  BlockState watch;
};

}  // namespace gpulab::sim
