#include "checks/hang.h"

#include <algorithm>

#include "base/language/language.h"
#include "machine/block.h"

namespace gpulab::sim {
namespace {

void mix(std::uint64_t& hash, std::uint64_t value) { hash = (hash ^ value ^ hash >> 29) * 0x9e3779b97f4a7c15; }

void mixBytes(std::uint64_t& hash, const void* bytes, std::size_t count) {
  mix(hash, std::hash<std::string_view>()({static_cast<const char*>(bytes), count}));
}

template <class MixFrame>
std::uint64_t fingerprintOfPaths(const Block& block, MixFrame mixFrame) {
  std::uint64_t hash = 1;
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      mix(hash, path.lanes);
      mix(hash, std::uint64_t{path.position} << 32 | path.roundsWaited);
      for (const Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
        mix(hash, frame->caller != nullptr ? frame->callPosition : 0);
        mixFrame(hash, *frame);
      }
    }
  }
  return hash;
}

std::uint64_t fingerprint(const Block& block) {
  std::uint64_t hash = fingerprintOfPaths(block, [](std::uint64_t& partial, const Frame& frame) {
    mixBytes(partial, frame.registers.data(), frame.function->registerBytes);
    mixBytes(partial, frame.locals.data(), frame.locals.size());
  });
  mix(hash, block.worker.globalChanges);
  mixBytes(hash, block.shared.data(), block.shared.size());
  return hash;
}

std::uint64_t controlFingerprint(const Block& block) {
  return fingerprintOfPaths(block, [&](std::uint64_t& partial, const Frame& frame) {
    for (const Operand& control : frame.function->controlRegisters) {
      mixBytes(partial, &frame.registers[control.index / sizeof(LaneStorage)], block.warpSize * (control.wide ? 8 : 4));
    }
  });
}

const Loop& stuckLoop(const LoopWatch& watch) {
  return watch.outermost.lanes != 0 ? watch.outermost : watch.outermostBefore;
}

[[noreturn]] void reportHang(Block& block, FindingKind kind, std::string message, std::string help, std::string note) {
  block.takeTurn();
  const Loop& loop = stuckLoop(block.loops);
  Instruction atLoop;
  atLoop.site = loop.site;
  Frame frame;
  const LaneMask lane = loop.lanes != 0 ? laneBit(firstLane(loop.lanes)) : 1;
  const Step step(block, block.warps[loop.warp], frame, atLoop, lane);
  if (Finding* finding = step.report(kind, lane)) {
    finding->message = std::move(message);
    finding->locations[0].label = tr("{} is still in this loop", step.threadName(firstLane(lane)));
    finding->help = std::move(help);
    if (!note.empty()) finding->notes = {{std::move(note)}};
  }
  throw KernelStopped{kind == FindingKind::Hang ? Fault::Timeout : Fault::Unsupported};
}

constexpr std::string_view loopHelp =
    translatable("check that the loop changes what its condition tests, and that this comes closer to the end");

[[noreturn]] void reportEndlessLoop(Block& block) {
  reportHang(block, FindingKind::Hang, tr("a loop never ends: it keeps coming back to the same state"),
             translated(loopHelp), "");
}

}  // namespace

bool CycleFinder::repeats(std::uint64_t fingerprint) {
  if (fingerprint == kept) return true;
  if (++sinceKept == interval) {
    kept = fingerprint;
    sinceKept = 0;
    interval *= 2;
  }
  return false;
}

bool LoopWatch::isRepeating(Block& block) {
  const std::uint64_t budget = block.device().settings.maxSteps;
  if (block.steps >= budget) {
    reportHang(block, FindingKind::Hang, tr("a block is still running after {} steps", budget), translated(loopHelp),
               tr("if the kernel really needs this long, raise the budget with --max-steps"));
  }
  if (std::exchange(controlSawMemory, false)) controlCycles = {};
  if (controlCycles.repeats(controlFingerprint(block))) reportEndlessLoop(block);
  nextCheck = std::min(block.steps + checkInterval, budget);
  suspectsHang |= block.steps > budget / 4;
  if (!cycles.repeats(fingerprint(block))) {
    if (cycles.hasJustKept()) outermostBefore = std::exchange(outermost, {});
    return false;
  }
  // Only with every path getting its turn does a repeat prove anything.
  cycles = {};
  return std::exchange(suspectsHang, true);
}

void GridWatch::observe(std::span<Block* const> resident, bool allRepeat, bool blocksAreLeft) {
  std::uint64_t steps = 0;
  std::uint64_t hash = 0;
  for (const Block* block : resident) {
    steps += block->steps;
    mix(hash, fingerprint(*block));
  }
  const std::uint64_t changes = resident[0]->worker.globalChanges;
  if (std::exchange(globalChanges, changes) != changes) {
    stepsAtLastChange = steps;
    for (Block* block : resident) block->loops.outermostBefore = std::exchange(block->loops.outermost, {});
    return;
  }
  const bool budgetSpent = steps - stepsAtLastChange > resident[0]->device().settings.maxSteps / 8;
  if (!allRepeat && !cycles.repeats(hash) && !budgetSpent) return;

  const auto looping =
      std::ranges::find_if(resident, [](const Block* block) { return block->loops.outermost.lanes != 0; });
  Block& block = looping != resident.end() ? **looping : *resident[0];
  if (allRepeat) reportEndlessLoop(block);
  if (block.launch().mayOverlap) {
    reportHang(
        block, FindingKind::Unsupported,
        tr("the simulator cannot run a kernel that waits for the host or for another stream"),
        tr("it runs one kernel at a time, once the host waits for it; CUDA does not promise more, but a GPU often "
           "gives it"),
        "");
  }
  reportHang(block, FindingKind::Hang, tr("threads wait in a loop for a value that nothing will write"),
             tr("check that some thread sets the flag or releases the lock, and is not itself waiting at a barrier"),
             blocksAreLeft ? tr("the device is full of waiting blocks, so the later ones cannot start") : "");
}

}  // namespace gpulab::sim
