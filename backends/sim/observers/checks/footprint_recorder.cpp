#include "observers/checks/footprint_recorder.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

// A kernel signals the host through volatile flags and system-scope atomics, so those may overlap with host accesses.
// Other atomics may overlap only with other kernels.
Sharing sharingOf(const Instruction& instruction) {
  if (instruction.strength < Strength::volatileAccess) return Sharing::nobody;
  return instruction.opcode != Opcode::atomic || instruction.isSystemWide ? Sharing::hostToo : Sharing::otherKernels;
}

}  // namespace

[[gnu::noinline]] void FootprintRecorder::record(const Access& access, std::vector<Touch>& touches, LaneMask lanes) {
  const Instruction& instruction = access.step.instruction;
  const SiteId site = access.step.site();
  const bool writes = instruction.opcode != Opcode::load;
  const Sharing sharing = sharingOf(instruction);
  auto touch = std::ranges::find(touches, std::tuple(site, writes, sharing), &Touch::kind);
  if (touch == touches.end()) touch = touches.insert(touch, {site, writes, sharing, {}});
  if (access.isContiguous())
    return touch->bytes.insert(access.offsets[firstLane(lanes)] % watchedPageBytes,
                               std::size_t{1} * laneSpan(lanes) * access.bytes);
  forEachLane(lanes, [&](int lane) { touch->bytes.insert(access.offsets[lane] % watchedPageBytes, access.bytes); });
}

// Sorted, so that findings do not depend on which host thread came first.
void FootprintRecorder::Shared::collect(Observations& observations) {
  pages.forEach([&](PageTouches& page) {
    std::ranges::sort(page.touched.touches, {}, &Touch::kind);
    observations.footprint.push_back(std::move(page.touched));
  });
  std::ranges::sort(observations.footprint, {},
                    [](const TouchedPage& page) { return std::pair(page.buffer, page.page); });
}

}  // namespace gpulab::sim
