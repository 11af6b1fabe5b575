#include "observers/checks/barriers.h"

#include <algorithm>

#include "base/language/phrase.h"
#include "observers/checks/warp_masks.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// Compares the call stacks too: a barrier in a function counts as a different barrier for each call site.
bool isSamePlace(const LanePath& one, const LanePath& other) {
  if (one.position != other.position || one.frame->function != other.frame->function) return false;
  const Frame* left = one.frame;
  const Frame* right = other.frame;
  for (; left->caller != nullptr && right->caller != nullptr; left = left->caller, right = right->caller) {
    if (left->callPosition != right->callPosition || left->caller->function != right->caller->function) return false;
  }
  return left->caller == right->caller;
}

// The sites at which two paths differ: the two barriers, or the two calls that lead to the same barrier.
std::pair<SiteId, SiteId> partingSites(const Step& one, const Step& other) {
  std::pair sites(one.site(), other.site());
  for (const Frame *left = &one.frame, *right = &other.frame;
       sites.first == sites.second && left->caller != nullptr && right->caller != nullptr;
       left = left->caller, right = right->caller) {
    sites = {left->callSite, right->callSite};
  }
  return sites;
}

[[noreturn]] void reportDifferentBarriers(FindingLog& findings, const Step& one, const Step& other) {
  if (Finding* finding = findings.report(one, FindingKind::barrierDivergence, one.lanes)) {
    const auto [site, otherSite] = partingSites(one, other);
    finding->message = phrase("the threads of a block wait at different barriers");
    finding->locations = {{{site}, phrase("{} waits here", threadName(one, firstLane(one.lanes)))},
                          {{otherSite}, phrase("{} waits here", threadName(other, firstLane(other.lanes)))}};
    finding->help = phrase(
        "every thread of the block must reach the same __syncthreads(): move it out of the `if` or the loop that "
        "depends on the thread");
  }
  throw KernelStopped{Fault::timeout};
}

[[noreturn]] void reportIncompleteBarrier(FindingLog& findings, const Step& step) {
  if (Finding* finding = findings.report(step, FindingKind::barrierDivergence, step.lanes)) {
    finding->message = phrase("this barrier waits for {} threads, and fewer reach it",
                              step.get(step.source(1), firstLane(step.lanes)));
    finding->help = phrase("every thread of the group must synchronise with it equally often");
  }
  throw KernelStopped{Fault::timeout};
}

void warnOfExitedThreads(FindingLog& findings, const Step& step, int exited) {
  if (Finding* finding =
          findings.report(step, FindingKind::barrierDivergence, laneBit(firstLane(step.lanes)), Severity::warning)) {
    finding->locations[0].label = phrase("{} waits here", threadName(step, firstLane(step.lanes)));
    finding->message = phrase("{} of the block returned without reaching this barrier", countOf(exited, "thread"));
    finding->help = phrase(
        "today's GPUs allow it, but HIP does not promise to: guard the work with an `if` and let every thread reach "
        "the barrier");
  }
}

Step firstWaiting(Block& block) {
  Warp& warp = *std::ranges::find_if(block.warps, [](const Warp& candidate) { return !candidate.paths.empty(); });
  return {block, warp, warp.paths[0]};
}

}  // namespace

BarrierChecker::BarrierChecker(const ObserverSetup& setup, Shared& shared) : Observer(setup, shared) {
  if (block.pass.plan.isSerial) shared.findings = &findings;
}

void BarrierChecker::allWaiting() {
  std::pair<Warp*, const LanePath*> first{};
  std::pair<Warp*, const LanePath*> different{};
  int exited = 0;
  for (Warp& warp : block.warps) {
    if (warp.liveLanes != warp.allLanes) exited += std::popcount(warp.allLanes & ~warp.liveLanes);
    for (const LanePath& path : warp.paths) {
      if (path.state == PathState::atCollective) reportMissingLanes(findings, Step(block, warp, path));
      if (path.state == PathState::atPartialBarrier) reportIncompleteBarrier(findings, Step(block, warp, path));
      if (first.second == nullptr) first = {&warp, &path};
      // The optimiser duplicates barriers, so in the optimised build any two barriers of the same kind match.
      const bool same =
          block.pass.plan.isCounting ? path.state == first.second->state : isSamePlace(path, *first.second);
      if (!same && different.second == nullptr) different = {&warp, &path};
    }
  }
  const Step step(block, *first.first, *first.second);
  if (different.second != nullptr)
    reportDifferentBarriers(findings, step, Step(block, *different.first, *different.second));
  if (exited != 0) warnOfExitedThreads(findings, step, exited);
  if (first.second->state != PathState::atGridBarrier || block.launch().cooperative) return;
  if (Finding* finding = findings.report(step, FindingKind::invalidLaunch, step.lanes)) {
    finding->message = phrase("a kernel synchronises its grid, but was launched with <<<...>>>");
    finding->help =
        phrase("launch it with cudaLaunchCooperativeKernel, which makes sure that all blocks are resident at once");
  }
  throw KernelStopped{Fault::trap};
}

void BarrierChecker::Shared::gridBarrierReached(std::span<Block* const> resident) const {
  const std::uint64_t blockCount = volume(resident[0]->launch().grid);
  if (resident.size() == blockCount) return;
  const Step step = firstWaiting(*resident[0]);
  if (Finding* finding = findings->report(step, FindingKind::barrierDivergence, step.lanes)) {
    finding->message =
        phrase("{} returned without reaching this grid barrier", countOf(blockCount - resident.size(), "block"));
    finding->help =
        phrase("every block must call grid.sync() equally often: guard the work with an `if`, and not the barrier");
  }
  throw KernelStopped{Fault::timeout};
}

}  // namespace gpulab::sim
