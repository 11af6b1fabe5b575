#include "report/facts/advice.h"

#include <algorithm>

#include "base/language/language.h"
#include "report/facts/padding.h"
#include "report/facts/profile_facts.h"

namespace gpulab::report {
namespace {

std::string againstConflicts(const KernelProfile& kernel, const LineProfile& line) {
  const std::string cause = tr("Lanes use different words of one bank, and must take turns.");
  const std::optional<std::int64_t> bytes = bestChangeOfRows(kernel, line);
  if (!bytes) return tr("{} Padding would not help here: let neighbouring threads use neighbouring words.", cause);
  if (*bytes < 0)
    return tr("{} The padding of the shared array causes this: make each row {} bytes shorter.", cause, -*bytes);
  return tr(
      "{} If they are in different rows of the shared array, make each row {} bytes longer than it is now. Otherwise "
      "let "
      "neighbouring threads use neighbouring words.",
      cause, *bytes);
}

std::string against(Waste waste, const KernelProfile& kernel, const LineProfile& line) {
  switch (waste) {
    case Waste::sectors:
      return tr(
          "The lanes of a warp use addresses far apart, so most of each sector is wasted. Let neighbouring threads "
          "(threadIdx.x) use neighbouring elements.");
    case Waste::bankConflicts: return againstConflicts(kernel, line);
    case Waste::divergence:
      return tr(
          "The lanes of a warp disagree here, so it runs both paths in turn. Where you can, give whole warps the same "
          "path.");
    case Waste::localMemory: break;
  }
  return tr(
      "A thread's own array is in local memory, which is as far away as global memory. Index it only by constants "
      "(unroll the loop), and it can live in registers.");
}

// The kind of waste that puts a needless load on this unit.
std::optional<Waste> wasteOf(Limiter limiter) {
  switch (limiter) {
    case Limiter::dram:
    case Limiter::l2:
    case Limiter::l1:
    case Limiter::memoryLatency: return Waste::sectors;
    case Limiter::sharedMemory: return Waste::bankConflicts;
    case Limiter::localMemory: return Waste::localMemory;
    case Limiter::instructions:
    case Limiter::mathRoutines:
    case Limiter::integerUnit:
    case Limiter::integerMultiplier:
    case Limiter::fp32: return Waste::divergence;
    default: return std::nullopt;
  }
}

// A branch costs time elsewhere than on its own line, so its cost shows in the idle lanes of the whole kernel.
bool matters(const Advice& advice, const KernelProfile& kernel) {
  constexpr double leastShare = 0.15, mostActiveShare = 0.6;
  if (advice.waste != Waste::divergence) return advice.line->timeShare >= leastShare;
  return static_cast<double>(kernel.counters.activeLanes) <
         mostActiveShare * static_cast<double>(kernel.counters.instructions * kernel.warpSize);
}

std::string againstLimiter(Limiter limiter) {
  switch (limiter) {
    case Limiter::launch:
      return tr("Starting this kernel costs more than its work. Give it more work, or do several steps in one launch.");
    case Limiter::fewBlocks: return tr("Most SMs have no block to run. Split the work among more blocks.");
    case Limiter::blockStarts:
      return tr(
          "Each block ends almost as soon as it starts. Use larger blocks, or give each thread several elements.");
    case Limiter::imbalance:
      return tr("The GPU waits for one block. Split the largest pieces of work among more threads.");
    case Limiter::pageFaults: return tr("Prefetch the managed memory to the GPU before the launch.");
    case Limiter::pcie:
      return tr(
          "The kernel reaches the host's memory over PCIe. Copy what it uses more than once to the device first.");
    case Limiter::dram:
      return tr(
          "It is about as fast as DRAM allows. Only moving fewer bytes helps: merge kernels that pass an array on, or "
          "use a "
          "narrower type.");
    case Limiter::l2:
    case Limiter::l1:
    case Limiter::sharedMemory:
      return tr(
          "If values are loaded more than once, let each thread compute several results from values that it keeps in "
          "registers.");
    case Limiter::localMemory:
      return tr(
          "The threads spill registers to local memory. Allow each more registers, with smaller blocks or looser "
          "launch "
          "bounds, or keep fewer values.");
    case Limiter::constantMemory:
      return tr(
          "Constant memory serves one address at a time. If lanes read different elements, keep the table in global or "
          "shared memory.");
    case Limiter::atomics:
      return tr(
          "Atomics on nearby addresses take turns. Combine more values within each block first, so that fewer atomics "
          "remain.");
    case Limiter::sharedAtomics:
    case Limiter::shuffles:
    case Limiter::barriers:
      return tr("The threads spend their time working together. Let each combine several values by itself first.");
    case Limiter::instructions:
    case Limiter::integerUnit:
    case Limiter::integerMultiplier:
      return tr(
          "Only fewer instructions help. Let each thread handle several elements at once, so that they share its index "
          "arithmetic and its loads.");
    case Limiter::mathRoutines:
      return tr(
          "A division or a math function takes dozens of instructions. Divide by constants, or use intrinsics such as "
          "__sinf and __fdividef where they are precise enough.");
    case Limiter::fp64:
      return tr(
          "Use float where it is precise enough. A literal such as 0.5 makes an expression double, so write 0.5f.");
    case Limiter::textures:
    case Limiter::fp16:
    case Limiter::fp32:
    case Limiter::specialFunctions:
    case Limiter::tensorCores:
      return tr("These units are busy most of the time, so only doing fewer operations on them helps much.");
    case Limiter::memoryLatency:
      return tr(
          "Too few loads are in flight. Let each thread load several values before it uses any, or run more warps on "
          "each SM.");
    case Limiter::dependencies: break;
  }
  return tr(
      "Each instruction waits for the result of the one before. Give each thread several independent values to work "
      "on, "
      "or run more warps on each SM.");
}

}  // namespace

std::vector<Advice> adviceFor(const KernelProfile& kernel) {
  std::vector<Advice> advice;
  const auto advise = [&](Waste waste, bool (*applies)(const LineProfile&), std::string_view counter) {
    const LineProfile* worst = nullptr;
    for (const LineProfile& line : kernel.lines) {
      if (line.line == 0 || !applies(line)) continue;
      if (worst == nullptr || blameShare(line.counters, counter) > blameShare(worst->counters, counter)) worst = &line;
    }
    if (worst != nullptr) advice.push_back({waste, worst, against(waste, kernel, *worst)});
  };
  advise(Waste::sectors, isUncoalesced, "global_efficiency");
  advise(Waste::bankConflicts, hasManyConflicts, "bank_conflicts");
  advise(Waste::divergence, divergesOften, "divergent_branches");
  advise(Waste::localMemory, usesLocalArrays, "local_load_bytes");
  std::ranges::stable_sort(advice, {}, &Advice::line);
  return advice;
}

std::string whatToTry(const KernelProfile& kernel) {
  if (!kernel.estimate) return "";
  for (const Advice& advice : adviceFor(kernel)) {
    if (advice.waste == wasteOf(kernel.estimate->limitedBy) && matters(advice, kernel)) {
      return tr("line {}: {}", advice.line->line, advice.text);
    }
  }
  return againstLimiter(kernel.estimate->limitedBy);
}

}  // namespace gpulab::report
