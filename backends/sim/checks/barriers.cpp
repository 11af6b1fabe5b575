#include "checks/barriers.h"

#include <algorithm>

#include "base/language/language.h"
#include "checks/describe.h"
#include "checks/warp_masks.h"

namespace gpulab::sim {
namespace {

// A barrier in a function is another barrier when the function is called from another place.
bool isSamePlace(const Path& one, const Path& other) {
  if (&one.instruction() != &other.instruction()) return false;
  const Frame* left = one.frame;
  const Frame* right = other.frame;
  for (; left->caller != nullptr && right->caller != nullptr; left = left->caller, right = right->caller) {
    if (left->callPosition != right->callPosition || left->caller->function != right->caller->function) return false;
  }
  return left->caller == right->caller;
}

// The sites where two paths part: of the barriers, or of the calls that lead to one barrier.
std::pair<SiteId, SiteId> partingSites(const Step& one, const Step& other) {
  std::pair sites(one.site(), other.site());
  for (const Frame *left = &one.frame, *right = &other.frame;
       sites.first == sites.second && left->caller != nullptr && right->caller != nullptr;
       left = left->caller, right = right->caller) {
    sites = {left->callSite, right->callSite};
  }
  return sites;
}

[[noreturn]] void reportDifferentBarriers(const Step& one, const Step& other) {
  if (Finding* finding = one.report(FindingKind::BarrierDivergence, one.lanes)) {
    const auto [site, otherSite] = partingSites(one, other);
    finding->message = tr("the threads of a block wait at different barriers");
    finding->locations = {{{site}, tr("{} waits here", one.threadName(firstLane(one.lanes)))},
                          {{otherSite}, tr("{} waits here", other.threadName(firstLane(other.lanes)))}};
    finding->help =
        tr("every thread of the block must reach the same __syncthreads(): move it out of the `if` or the loop that "
           "depends on the thread");
  }
  throw KernelStopped{Fault::Timeout};
}

[[noreturn]] void reportIncompleteBarrier(const Step& step) {
  if (Finding* finding = step.report(FindingKind::BarrierDivergence, step.lanes)) {
    finding->message =
        tr("this barrier waits for {} threads, and fewer reach it", step.get(step.source(1), firstLane(step.lanes)));
    finding->help = tr("every thread of the group must synchronise with it equally often");
  }
  throw KernelStopped{Fault::Timeout};
}

void warnOfExitedThreads(const Step& step, int exited) {
  if (Finding* finding =
          step.report(FindingKind::BarrierDivergence, laneBit(firstLane(step.lanes)), Severity::Warning)) {
    finding->locations[0].label = tr("{} waits here", step.threadName(firstLane(step.lanes)));
    finding->message = tr("{} of the block returned without reaching this barrier", countOf(exited, "thread"));
    finding->help =
        tr("today's GPUs allow it, but HIP does not promise to: guard the work with an `if` and let every thread reach "
           "the barrier");
  }
}

Step firstWaiting(Block& block) {
  Warp& warp = *std::ranges::find_if(block.warps, [](const Warp& candidate) { return !candidate.paths.empty(); });
  return {block, warp, warp.paths[0]};
}

}  // namespace

void checkBarrier(Block& block) {
  std::pair<Warp*, const Path*> first{};
  std::pair<Warp*, const Path*> different{};
  int exited = 0;
  for (Warp& warp : block.warps) {
    if (warp.liveLanes != warp.allLanes) exited += std::popcount(warp.allLanes & ~warp.liveLanes);
    for (const Path& path : warp.paths) {
      if (path.state == PathState::AtCollective) reportMissingLanes(Step(block, warp, path));
      if (path.state == PathState::AtPartialBarrier) reportIncompleteBarrier(Step(block, warp, path));
      if (first.second == nullptr) first = {&warp, &path};
      // The optimiser duplicates barriers, so in its build any two of a kind are the same.
      const bool same = block.pass.plan.counting ? path.state == first.second->state : isSamePlace(path, *first.second);
      if (!same && different.second == nullptr) different = {&warp, &path};
    }
  }
  const Step step(block, *first.first, *first.second);
  if (different.second != nullptr) reportDifferentBarriers(step, Step(block, *different.first, *different.second));
  if (exited != 0) warnOfExitedThreads(step, exited);
  if (first.second->state != PathState::AtGridBarrier || block.launch().cooperative) return;
  if (Finding* finding = step.report(FindingKind::InvalidLaunch, step.lanes)) {
    finding->message = tr("a kernel synchronises its grid, but was launched with <<<...>>>");
    finding->help =
        tr("launch it with cudaLaunchCooperativeKernel, which makes sure that all blocks are resident at once");
  }
  throw KernelStopped{Fault::Trap};
}

void checkGridBarrier(std::span<Block* const> resident, std::uint64_t blockCount) {
  if (resident.size() == blockCount) return;
  const Step step = firstWaiting(*resident[0]);
  if (Finding* finding = step.report(FindingKind::BarrierDivergence, step.lanes)) {
    finding->message =
        tr("{} returned without reaching this grid barrier", countOf(blockCount - resident.size(), "block"));
    finding->help =
        tr("every block must call grid.sync() equally often: guard the work with an `if`, and not the barrier");
  }
  throw KernelStopped{Fault::Timeout};
}

}  // namespace gpulab::sim
