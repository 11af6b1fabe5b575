// A block: schedules its warps, and holds its shared memory.
#pragma once

#include <deque>

#include "machine/address_pattern.h"
#include "machine/events.h"
#include "machine/pass.h"
#include "machine/warp.h"

namespace gpulab::sim {

enum class BlockOutcome : std::uint8_t {
  finished,
  atGridBarrier,
  stalled,    // Its warps spin on memory that no thread of this block changes.
  repeating,  // It has returned to an earlier state, so it may be in an endless loop.
};

// One Block object runs many blocks of a pass, one after another, so that its memory is allocated only once.
class Block {
 public:
  // The time slice: a warp runs about this many steps before the scheduler moves to the next warp.
  static constexpr std::uint64_t sliceSteps = 8192;

  explicit Block(Worker& worker);

  void start(std::uint64_t blockIndex);
  BlockOutcome run();
  void releaseBarrier();

  Frame& enterFunction(const Function& function, LaneMask lanes);
  void leaveFunction(Frame& frame, LaneMask lanes);
  // The first call waits until all blocks with a lower index have finished. Later calls return at once.
  void waitForEarlierBlocks();

  [[nodiscard]] Gpu& gpu() const { return pass.gpu; }
  [[nodiscard]] const Launch& launch() const { return pass.launch; }

  Worker& worker;
  Pass& pass;
  const int warpSize;
  const int threadCount;
  std::uint64_t index = 0;
  Index3 position{};
  std::vector<Warp> warps;

  std::vector<std::byte> shared;
  const std::vector<Region> sharedRegions;  // By the number in their address.
  Region borrowedRegion;
  std::vector<AddressPattern> patterns;  // The latest, by Instruction::pattern.
  std::map<std::uint64_t, std::uint64_t> arrivalsAtPartialBarriers;

  std::uint64_t steps = 0;
  std::uint64_t sliceEnd = 0;
  std::size_t printedBytes = 0;
  int idleRounds = 0;  // Rounds in which a warp was spinning and nothing happened that could end its wait.
  bool polledThisRound = false;

  // An observer may set these two.
  bool isRepeating = false;             // The block has come back to an earlier state, so run() returns.
  std::uint64_t rotatesPathsUntil = 0;  // Until this step, the paths of a divergent warp get time slices in turn.

  // The checker of undefined values sets this, for the debugger.
  std::function<bool(const Region&, int lane, std::size_t offset)> isUnset = [](const Region&, int, std::size_t) {
    return false;
  };

  BlockEvents events{*this};

 private:
  Frame& newFrame();
  void prepareFrame(Frame& frame, const Function& function, LaneMask lanes);
  void runWarp(Warp& warp);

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
  Step(Block& block, Warp& warp, const LanePath& path)
      : Step(block, warp, *path.frame, path.instruction(), path.lanes) {}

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
  // For a `loadFrame` or a `storeFrame`.
  [[nodiscard]] std::size_t offsetInFrame() const {
    return frame.function->objects[instruction.object].offset + instruction.offset;
  }

  [[nodiscard]] SiteId site() const { return instruction.site != noSite ? instruction.site : frame.callSite; }

  [[noreturn]] void stop(const Stop& why, Fault fault) const {
    block.events.stopping(*this, why);
    throw KernelStopped{fault};
  }
};

}  // namespace gpulab::sim
