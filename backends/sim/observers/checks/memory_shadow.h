// The state of each byte that a block can reach: in its shared memory, its frames, and global memory.
#pragma once

#include <vector>

#include "machine/access.h"
#include "machine/local_memory.h"

namespace gpulab::sim {

class MemoryShadow {
 public:
  MemoryShadow(const Block& block, bool isUsed)
      : warpSize_(block.warpSize), shared_(isUsed ? block.shared.size() : 0), arrays_(block.sharedRegions.size()) {}

  void startBlock();
  void startFrame(const Frame& frame);
  void barrierPassed() { std::ranges::replace(arrays_, Summary::hasGaps, Summary::unknown); }

  // In other regions, every byte counts as written.
  static bool covers(const Region& region) {
    return region.allocation != nullptr ? region.allocation->states != nullptr : region.kind != RegionKind::parameter;
  }

  [[nodiscard]] LocalMemory localsOf(const Frame& frame) { return {locals_[frame.index].data(), warpSize_}; }

  [[nodiscard]] std::uint8_t at(const Region& region, int lane, std::size_t offset);
  void set(const Region& region, int lane, std::size_t offset, std::uint8_t state);

  std::span<std::uint8_t> editShared(const Region& region, std::size_t offset, std::size_t bytes);

  // For a shared array or a buffer. It is quick, and may answer false although all bytes are defined.
  [[nodiscard]] bool isKnownToBeDefined(const Region& region) const {
    if (region.allocation == nullptr) return arrays_[sharedArrayAt(region.begin)] == Summary::allDefined;
    return region.allocation->states == nullptr ? !region.allocation->holdsUnset
                                                : region.allocation->states->areAllDefined();
  }
  // These two are the fast paths. In global memory, the lanes must all be in one page.
  [[nodiscard]] bool isDefined(const Access& access, LaneMask lanes);
  void define(const Access& access, LaneMask lanes);

 private:
  // What is known of a whole shared array.
  enum class Summary : std::uint8_t { unknown, allDefined, hasGaps };

  bool isArrayDefined(const Region& region);

  const int warpSize_;
  std::vector<std::uint8_t> shared_;
  std::vector<Summary> arrays_;
  std::vector<std::vector<std::uint8_t>> locals_;  // By Frame::index.
};

}  // namespace gpulab::sim
