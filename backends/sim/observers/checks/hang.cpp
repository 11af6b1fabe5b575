#include "observers/checks/hang.h"

#include <algorithm>
#include <cmath>

#include "base/language/phrase.h"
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
    for (const LanePath& path : warp.paths) {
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

std::uint64_t controlFingerprint(const Block& block) {
  return fingerprintOfPaths(block, [&](std::uint64_t& partial, const Frame& frame) {
    for (const Operand& control : frame.function->controlRegisters) {
      mixBytes(partial, &frame.registers[control.index / sizeof(LaneStorage)], block.warpSize * (control.wide ? 8 : 4));
    }
  });
}

constexpr std::string_view loopHelp =
    translatable("check that the loop changes what its condition tests, and that this comes closer to the end");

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

HangChecker::HangChecker(const ObserverSetup& setup, Shared& shared)
    : Observer(setup, shared), globalChanges(shared.globalChanges.of(block)) {
  if (block.pass.plan.isSerial) shared.checkers[&block] = this;
}

void HangChecker::blockStarted() {
  watch = {};
  watch.nextCheck = std::min(checkInterval, block.gpu().settings.maxSteps);
}

std::uint64_t HangChecker::fingerprint() const {
  std::uint64_t hash = fingerprintOfPaths(block, [](std::uint64_t& partial, const Frame& frame) {
    mixBytes(partial, frame.registers.data(), frame.function->registerBytes);
    mixBytes(partial, frame.locals.data(), frame.locals.size());
  });
  mix(hash, globalChanges);
  mixBytes(hash, block.shared.data(), block.shared.size());
  return hash;
}

// The operands of a comparison that decides a branch keep their values, because their storage is not reused.
SiteId HangChecker::findComparedNan() const {
  const Loop& loop = watch.outermost.lanes != 0 ? watch.outermost : watch.outermostBefore;
  for (const LanePath& path : block.warps[loop.warp].paths) {
    const Function& function = *path.frame->function;
    for (const Instruction& instruction : function.code) {
      const bool isDouble = instruction.name.ends_with(".f64");
      if (!instruction.compares || (!isDouble && !instruction.name.ends_with(".f32"))) continue;
      const Step step(block, block.warps[loop.warp], *path.frame, instruction, path.lanes);
      const int lane = firstLane(path.lanes);
      const auto isNan = [&](const Operand& source) {
        return std::ranges::count(function.controlRegisters, source) != 0 &&
               std::isnan(isDouble ? step.words<double>(source)[lane] : step.words<float>(source)[lane]);
      };
      if (std::ranges::any_of(instruction.sources().first(2), isNan)) return step.site();
    }
  }
  return noSite;
}

void HangChecker::reportHang(FindingKind kind, Phrase message, Phrase help, Phrase note) {
  block.waitForEarlierBlocks();
  const Loop& loop = watch.outermost.lanes != 0 ? watch.outermost : watch.outermostBefore;
  Instruction atLoop;
  atLoop.site = loop.site;
  Frame frame;
  const LaneMask lane = loop.lanes != 0 ? laneBit(firstLane(loop.lanes)) : 1;
  const Step step(block, block.warps[loop.warp], frame, atLoop, lane);
  if (Finding* finding = findings.report(step, kind, lane)) {
    finding->message = std::move(message);
    finding->locations[0].label = phrase("{} is still in this loop", threadName(step, firstLane(lane)));
    finding->help = std::move(help);
    if (!note.empty()) finding->notes = {{std::move(note)}};
    if (const SiteId site = kind == FindingKind::hang ? findComparedNan() : noSite; site != noSite) {
      finding->message = phrase("a loop never ends, because it compares a NaN");
      finding->locations.push_back({{site}, phrase("a NaN is compared here")});
      finding->help = phrase(
          "a NaN is equal to nothing, not even itself: compare the bits, as __float_as_int gives them, or test with "
          "isnan");
      finding->notes.clear();
    }
  }
  throw KernelStopped{kind == FindingKind::hang ? Fault::timeout : Fault::unsupported};
}

void HangChecker::reportEndlessLoop() {
  reportHang(FindingKind::hang, phrase("a loop never ends: it keeps coming back to the same state"),
             phraseOf(loopHelp));
}

void HangChecker::checkProgress() {
  const std::uint64_t budget = block.gpu().settings.maxSteps;
  if (block.steps >= budget) {
    reportHang(FindingKind::hang, phrase("a block is still running after {} steps", budget), phraseOf(loopHelp),
               phrase("if the kernel really needs this long, raise the budget with --max-steps"));
  }
  if (std::exchange(watch.controlSawMemory, false)) watch.controlCycles = {};
  if (watch.controlCycles.repeats(controlFingerprint(block))) reportEndlessLoop();

  watch.nextCheck = std::min(block.steps + checkInterval, budget);
  watch.suspectsHang |= block.steps > budget / 4;
  if (watch.cycles.repeats(fingerprint())) {
    // A repeated state proves a hang only if every path of each warp has had time to run. So the first repeat only
    // makes the scheduler rotate among the paths, and the second one counts.
    watch.cycles = {};
    block.isRepeating = std::exchange(watch.suspectsHang, true);
  } else if (watch.cycles.hasJustKept()) {
    forgetLoops();
  }
  if (watch.suspectsHang) block.rotatesPathsUntil = watch.nextCheck + maxLanes * Block::sliceSteps;
}

void HangChecker::Shared::gridStalled(const StalledGrid& stalled) {
  std::uint64_t steps = 0;
  std::uint64_t hash = 0;
  for (const Block* block : stalled.resident) {
    steps += block->steps;
    mix(hash, checkers.at(block)->fingerprint());
  }
  const Block& first = *stalled.resident[0];
  if (std::exchange(grid.globalChanges, globalChanges.of(first)) != globalChanges.of(first)) {
    grid.stepsAtLastChange = steps;
    for (const Block* block : stalled.resident) checkers.at(block)->forgetLoops();
    return;
  }
  const bool budgetSpent = steps - grid.stepsAtLastChange > first.gpu().settings.maxSteps / 8;
  if (!stalled.allRepeat && !grid.cycles.repeats(hash) && !budgetSpent) return;

  const auto looping = std::ranges::find_if(
      stalled.resident, [&](const Block* block) { return checkers.at(block)->watch.outermost.lanes != 0; });
  HangChecker& stuck = *checkers.at(looping != stalled.resident.end() ? *looping : &first);
  if (stalled.allRepeat) stuck.reportEndlessLoop();
  if (stuck.block.launch().mayOverlap) {
    stuck.reportHang(
        FindingKind::unsupported,
        phrase("the simulator cannot run a kernel that waits for the host or for another stream"),
        phrase("it runs one kernel at a time, once the host waits for it; CUDA does not promise more, but a GPU often "
               "gives it"));
  }
  stuck.reportHang(
      FindingKind::hang, phrase("threads wait in a loop for a value that nothing will write"),
      phrase("check that some thread sets the flag or releases the lock, and is not itself waiting at a barrier"),
      stalled.blocksAreLeft ? phrase("the device is full of waiting blocks, so the later ones cannot start")
                            : Phrase());
}

}  // namespace gpulab::sim
