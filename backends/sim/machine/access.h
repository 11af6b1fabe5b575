// A warp's access to one array, as the checkers and counters see it.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

enum class RegionKind : std::uint8_t { None, Global, Constant, Shared, Local, Parameter };

// An array or a variable in any kind of memory.
struct Region {
  RegionKind kind = RegionKind::None;
  Address begin = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;
  std::uint8_t* state = nullptr;  // Null if every byte counts as written.
  std::size_t laneStride = 0;     // In local memory, where each lane has a copy.
  std::size_t watchedOffset = 0;  // In the block's shared memory.
  std::string_view name;
  const DataType* type = nullptr;
  Allocation* allocation = nullptr;
  Buffer* buffer = nullptr;
  bool isDynamicShared = false;
};

Region regionOf(Allocation& allocation);
Region regionOf(Frame& frame, std::uint32_t object);
// The region that the address lies in or was derived from. Its kind is None if there is none.
Region regionNear(const Step& step, Address address);

struct Access {
  const Step& step;
  const Region& region;
  LaneMask lanes;
  int bytes;
  const std::uint64_t* offsets;  // From the start of the region, by lane.

  [[nodiscard]] std::size_t positionOf(int lane) const { return offsets[lane] + lane * region.laneStride; }
};

}  // namespace gpulab::sim
