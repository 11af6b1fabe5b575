#include "observers/checks/warp_masks.h"

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {

void WarpMaskChecker::lanesOutsideMask(const Step& step, LaneMask lanesOutsideMask) {
  const int lane = firstLane(lanesOutsideMask);
  const LaneMask mask = step.get(step.source(0), lane);
  const auto kind = step.instruction.modeAs<CollectiveKind>();
  const bool assumes32Lanes = lane >= laneGroup && mask >> laneGroup == 0;
  const bool staysWithin32 =
      kind == CollectiveKind::sync ||
      (isShuffle(kind) && (!step.instruction.plainWidth || step.get(step.source(3), lane) <= laneGroup));
  const bool harmless = assumes32Lanes && staysWithin32;
  Finding* finding =
      findings.report(step, FindingKind::warpMask, lanesOutsideMask, harmless ? Severity::warning : Severity::error);
  if (finding == nullptr) return;
  finding->locations[0].label = phrase("{} is lane {}, which the mask leaves out", threadName(step, lane), lane);
  if (assumes32Lanes) {
    finding->message =
        phrase("this code assumes a warp of 32 lanes (mask {:#x}), but the warp size is 64, as on AMD", mask);
    finding->help = phrase(
        "use warpSize in place of 32, and the portable shuffles and votes of <gpu/gpu.h>, whose masks have 64 bits");
  } else {
    finding->message = phrase("a lane calls a warp function with the mask {:#x}, which does not name it", mask);
    finding->help =
        phrase("put the call inside the condition that the mask was made from, or name every lane that makes it");
  }
}

void reportMissingLanes(FindingLog& findings, const Step& step) {
  if (Finding* finding = findings.report(step, FindingKind::warpMask, step.lanes)) {
    const int lane = firstLane(step.lanes);
    const LaneMask mask = step.get(step.source(0), lane) & firstLanes(step.block.warpSize);
    const LaneMask missing = mask & step.warp.liveLanes & ~step.lanes;
    finding->message = missing != 0 ? phrase("the mask {:#x} names {} that never come here", mask,
                                             countOf(std::popcount(missing), "lane"))
                                    : phrase("the lanes that call this warp function do not agree on its mask");
    finding->locations[0].label = phrase("{} waits here for ever", threadName(step, lane));
    finding->help = phrase(
        "let the whole warp make the call, outside the `if`; or make the mask before the `if`, with __ballot_sync");
    if (missing != 0) finding->notes = {{phrase("the first that is missing is lane {}", firstLane(missing))}};
  }
  throw KernelStopped{Fault::timeout};
}

void describeShuffleFromAbsentLane(Finding& finding, const Step& step, int lane, int source) {
  finding.message =
      !hasLane(step.warp.allLanes, source) ? phrase(
                                                 "a shuffle reads from lane {}, which lies beyond the end of the "
                                                 "block, and the undefined value is used",
                                                 source)
      : !hasLane(step.get(step.source(0), lane), source)
          ? phrase("a shuffle reads from lane {}, which is not in the mask, and the undefined value is used", source)
          : phrase("a shuffle reads from lane {}, which has already returned, and the undefined value is used", source);
  finding.locations[0].label = phrase("{} reads from lane {} here", threadName(step, lane), source);
  finding.help =
      phrase("let every lane take part, and give those without data a value that changes nothing, such as 0 for a sum");
  if (step.block.warpSize > laneGroup)
    finding.notes = {{phrase("the warp size is 64, as on AMD: does the code assume 32 lanes?")}};
}

void WarpMaskChecker::checkWideBallot(Warp& warp, LaneMask lanes) {
  for (const LanePath& path : warp.paths) {
    const Step step(block, warp, path);
    if ((path.lanes & lanes) == 0 || !step.instruction.isNarrowed) continue;
    const LaneMask votes = lanesWhereSet(step.words<std::uint32_t>(step.source(1)), block.warpSize);
    const LaneMask lost = votes & path.lanes & lanes & ~firstLanes(laneGroup);
    Finding* finding = lost != 0 ? findings.report(step, FindingKind::warpMask, lost) : nullptr;
    if (finding == nullptr) continue;
    finding->message = phrase("a ballot of 64 lanes is kept in 32 bits, so the votes of lanes 32 to 63 are lost");
    finding->locations[0].label = phrase("{} votes here", threadName(step, firstLane(lost)));
    finding->help = phrase("keep it in an unsigned long long, and use __popcll and __ffsll on it");
  }
}

void WarpMaskChecker::tileAddressGiven(const Step& step) {
  const auto* addresses = step.words<Address>(step.source(0));
  const auto leaderOf = [&](int lane) { return firstLane(step.lanes & firstLanes(laneGroup) << (lane & laneGroup)); };
  LaneMask others = 0;
  forEachLane(step.lanes,
              [&](int lane) { others |= addresses[lane] != addresses[leaderOf(lane)] ? laneBit(lane) : 0; });
  Finding* finding = others != 0 ? findings.report(step, FindingKind::warpMask, others) : nullptr;
  if (finding == nullptr) return;
  const int lane = firstLane(others);
  finding->message = phrase("the lanes of a warp pass different pointers to one matrix tile");
  finding->locations[0].label =
      phrase("{} and {} differ here", threadName(step, leaderOf(lane)), threadName(step, lane));
  finding->help =
      phrase("the whole warp moves one tile: compute its address from the warp's index, and not the thread's");
}

void WarpMaskChecker::matrixInstruction(const Step& step) {
  const int width = step.instruction.acrossGroups ? maxLanes : laneGroup;
  for (int first = 0; first < step.block.warpSize; first += width) {
    const LaneMask group = step.lanes >> first & firstLanes(width);
    if (group == 0 || group == firstLanes(width)) continue;
    if (Finding* finding = findings.report(step, FindingKind::warpMask, step.lanes)) {
      finding->message = phrase("only {} of a warp run a matrix instruction", countOf(std::popcount(group), "lane"));
      finding->help = phrase(
          "all lanes must multiply a tile together: make the block whole warps, and branch on the warp's index only");
    }
    return;
  }
}

}  // namespace gpulab::sim
