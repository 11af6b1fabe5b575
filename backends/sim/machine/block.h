// A block: schedules its warps, and holds its shared memory.
#pragma once

#include <deque>

#include "checks/hang.h"
#include "machine/pass.h"
#include "machine/warp.h"

namespace gpulab::sim {

enum class BlockOutcome : std::uint8_t {
  Finished,
  AtGridBarrier,
  Stalled,    // It polls memory that nobody in it changes.
  Repeating,  // It has come back to an earlier state.
};

// Reused for block after block of one pass.
class Block {
 public:
  struct PartialBarrier {
    std::uint64_t arrived = 0;
    Signal* signal = nullptr;
  };

  explicit Block(Worker& worker);

  void start(std::uint64_t blockIndex);
  BlockOutcome run();
  void releaseBarrier();

  Frame& enterFunction(const Function& function, LaneMask lanes);
  void leaveFunction(Frame& frame, LaneMask lanes);
  // Waits, the first time, until the blocks before this one have finished.
  void takeTurn();

  [[nodiscard]] Device& device() const { return pass.device; }
  [[nodiscard]] const Launch& launch() const { return pass.launch; }

  Worker& worker;
  Pass& pass;
  const int warpSize;
  const int threadCount;
  std::uint64_t index = 0;
  Index3 position{};
  std::vector<Warp> warps;

  std::vector<std::byte> shared;
  std::vector<std::uint8_t> sharedState;
  std::vector<RaceShadow> sharedRaces;  // By page.
  std::unordered_map<Address, Signal*> sharedSignals;
  std::map<std::uint64_t, PartialBarrier> partialBarriers;
  BlockOrder order;

  std::uint64_t steps = 0;
  std::uint64_t sliceEnd = 0;
  std::uint64_t faultyAccesses = 0;
  std::size_t printedBytes = 0;
  int idleRounds = 0;  // In which a warp polled, since anything happened that could end its wait.
  bool polledThisRound = false;
  LoopWatch loops;

 private:
  void runWarp(Warp& warp);
  void noteTraffic();

  bool hasTurn = false;
  bool isAtGridBarrier = false;
  std::deque<Frame> frames;
  std::vector<Frame*> spareFrames;
};

// One instruction, as some lanes of a warp run it.
struct Step {
  Block& block;
  Warp& warp;
  Frame& frame;
  const Instruction& instruction;
  LaneMask lanes;

  Step(Block& block, Warp& warp, Frame& frame, const Instruction& instruction, LaneMask lanes)
      : block(block), warp(warp), frame(frame), instruction(instruction), lanes(lanes) {}
  Step(Block& block, Warp& warp, const Path& path) : Step(block, warp, *path.frame, path.instruction(), path.lanes) {}

  [[nodiscard]] std::byte* storage(const Operand& operand) const {
    const LaneStorage* base = operand.constant ? frame.function->constants.data() : frame.registers.data();
    return const_cast<std::byte*>(reinterpret_cast<const std::byte*>(base)) + operand.index;
  }
  template <class Word>
  [[nodiscard]] Word* words(const Operand& operand) const {
    return reinterpret_cast<Word*>(storage(operand));
  }
  [[nodiscard]] const Operand& source(std::size_t position) const {
    return instruction.operands[instruction.resultCount + position];
  }
  [[nodiscard]] std::uint64_t get(const Operand& operand, int lane) const {
    return operand.wide ? words<std::uint64_t>(operand)[lane] : words<std::uint32_t>(operand)[lane];
  }
  void set(const Operand& operand, int lane, std::uint64_t value) const {
    if (operand.wide) {
      words<std::uint64_t>(operand)[lane] = value;
    } else {
      words<std::uint32_t>(operand)[lane] = value;
    }
  }
  // The lanes that a result may be written to. With none waiting elsewhere in the frame, it is all of them.
  [[nodiscard]] LaneMask writableLanes() const { return lanes == frame.lanes ? firstLanes(block.warpSize) : lanes; }
  [[nodiscard]] SiteId site() const { return instruction.site != noSite ? instruction.site : frame.callSite; }

  // Counts a fault of some lanes. Returns the finding to describe if this is the first of its sort, with the first
  // lane's thread and this line filled in; otherwise null. An error ends an optimistic pass.
  Finding* report(FindingKind kind, LaneMask faulty, Severity severity = Severity::Error,
                  SiteId otherSite = noSite) const;
  void identifyThread(Finding& finding, int lane) const;
  [[nodiscard]] std::string threadName(int lane) const;
};

}  // namespace gpulab::sim
