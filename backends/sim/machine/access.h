// A warp's access to one array, as the observers see it.
#pragma once

#include <optional>

#include "machine/address_pattern.h"
#include "machine/block.h"

namespace gpulab::sim {

inline Region regionOf(Frame& frame, std::uint32_t object) {
  const LocalObject& local = frame.function->objects[object];
  return {.kind = RegionKind::local,
          .begin = localAddress(frame.firstObject + object) + local.lowBits,
          .bytes = local.bytes,
          .offsetInFrame = local.offset,
          .name = local.name,
          .type = local.type,
          .frame = &frame};
}

// The region that the address lies in or was derived from. Its kind is `none` if there is no such region.
Region regionNear(const Step& step, Address address);
// The same without a copy. The result lasts until the block's next call of this.
const Region& borrowRegionNear(const Step& step, Address address);
std::vector<Region> sharedRegionsOf(Block& block);

// For a lane of the step. The offset must be inside the region.
std::byte byteAt(const Step& step, const Region& region, int lane, std::size_t offset);

struct Access {
  const Step& step;
  const Region& region;
  LaneMask lanes;
  int bytes;
  LaneOffsets offsets;
  // Set if the lanes are consecutive, and their offsets are evenly spaced. Most accesses are like that, and the
  // observers then need no loop over the lanes.
  std::optional<std::int64_t> stride{};
  const AddressPattern* pattern = nullptr;  // Of exactly these lanes, if it is known.

  [[nodiscard]] bool isContiguous() const { return stride == bytes; }
};

// A `loadFrame` or a `storeFrame`, seen as any other access.
struct FrameAccess {
  explicit FrameAccess(const Step& step)
      : region(regionOf(step.frame, step.instruction.object)),
        access{step,
               region,
               step.lanes,
               step.instruction.elementBytes,
               {zeros.data(), static_cast<std::uint64_t>(step.instruction.offset)}} {}

  static constexpr PerLane<std::int64_t> zeros{};
  const Region region;
  const Access access;
};

// Visits, in order, each run of lanes that stays in one page.
template <class Visit>
void forEachPage(const Access& access, Visit visit) {
  const LaneOffsets offsets = access.offsets + access.region.offsetInShared;
  const AddressPattern* pattern = access.pattern;
  const bool isInOnePage =
      pattern != nullptr && ((offsets.origin + pattern->least) ^ (offsets.origin + pattern->most)) < watchedPageBytes;
  for (LaneMask remaining = access.lanes; remaining != 0;) {
    const std::size_t page = offsets[firstLane(remaining)] >> watchedPageBits;
    LaneMask rest = isInOnePage ? 0 : remaining;
    while (rest != 0 && offsets[firstLane(rest)] >> watchedPageBits == page) rest &= rest - 1;
    visit(page, remaining & ~rest);
    remaining = rest;
  }
}

}  // namespace gpulab::sim
