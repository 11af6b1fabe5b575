// A warp's access to one array, as the observers see it.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

enum class RegionKind : std::uint8_t { none, global, constant, shared, local, parameter };

// An array or a variable in any kind of memory.
struct Region {
  RegionKind kind = RegionKind::none;
  Address begin = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;
  std::size_t laneStride = 0;      // In local memory, where each lane has a copy.
  std::size_t offsetInShared = 0;  // The offset within the block's shared memory.
  std::string_view name;
  const DataType* type = nullptr;
  Allocation* allocation = nullptr;
  Buffer* buffer = nullptr;
  Frame* frame = nullptr;  // For local memory: the frame that owns it.
  bool isDynamicShared = false;
};

Region regionOf(Allocation& allocation);
Region regionOf(Frame& frame, std::uint32_t object);
// The region that the address lies in or was derived from. Its kind is `none` if there is no such region.
Region regionNear(const Step& step, Address address);

struct Access {
  const Step& step;
  const Region& region;
  LaneMask lanes;
  int bytes;
  const std::uint64_t* offsets;  // From the start of the region, by lane.

  [[nodiscard]] std::size_t positionOf(int lane) const { return offsets[lane] + lane * region.laneStride; }
};

// Visits, in order, each run of lanes that stays in one page.
template <class Visit>
void forEachPage(const Access& access, Visit visit) {
  const std::uint64_t* offsets = access.offsets;
  const std::size_t start = access.region.offsetInShared;
  const std::size_t first = start + offsets[firstLane(access.lanes)];
  std::size_t differences = 0;
  forAllLanes(access.lanes, [&](int lane) { differences |= (start + offsets[lane]) ^ first; });
  if (differences < watchedPageBytes) return visit(first >> watchedPageBits, access.lanes);
  for (LaneMask remaining = access.lanes; remaining != 0;) {
    const std::size_t page = (start + offsets[firstLane(remaining)]) >> watchedPageBits;
    LaneMask rest = remaining;
    while (rest != 0 && (start + offsets[firstLane(rest)]) >> watchedPageBits == page) rest &= rest - 1;
    visit(page, remaining & ~rest);
    remaining = rest;
  }
}

}  // namespace gpulab::sim
