#include "observers/checks/memory_shadow.h"

#include "machine/transfers.h"
#include "machine/unset_pattern.h"

namespace gpulab::sim {
namespace {

constexpr int widestPiece = 8;

// Calls visit(piece, offsets) for each part of the lanes' bytes that fits an integer of the type of `piece`.
template <class Visit>
void forEachPiece(const Access& access, std::uint64_t shift, Visit visit) {
  for (int done = 0; done < access.bytes; done += widestPiece) {
    const LaneOffsets offsets = access.offsets + shift + done;
    withElementType(std::min(access.bytes, widestPiece), [&](auto piece) { visit(piece, offsets); });
  }
}

// In these two, a byte's state is at its offset plus `shift`.
bool areLanesDefined(const Access& access, LaneMask lanes, const std::uint8_t* states, std::uint64_t shift) {
  const std::uint8_t* first = states + (access.offsets[firstLane(lanes)] + shift);
  if (access.isContiguous()) return areDefined(first, std::size_t{1} * laneSpan(lanes) * access.bytes);
  if (access.stride == 0) lanes = laneBit(firstLane(lanes));
  bool all = true;
  forEachPiece(access, shift, [&]<class Piece>(Piece, LaneOffsets offsets) {
    auto common = static_cast<Piece>(~Piece{0});
    forAllLanes(lanes, [&](int lane) { common &= readAt<Piece>(states + offsets[lane]); });
    all &= common == static_cast<Piece>(~Piece{0});
  });
  return all;
}

void defineLanes(const Access& access, LaneMask lanes, std::uint8_t* states, std::uint64_t shift) {
  if (access.isContiguous()) {
    std::memset(states + (access.offsets[firstLane(lanes)] + shift), defined,
                std::size_t{1} * laneSpan(lanes) * access.bytes);
    return;
  }
  forEachPiece(access, shift, [&]<class Piece>(Piece, LaneOffsets offsets) {
    forAllLanes(lanes, [=](int lane) { std::memset(states + offsets[lane], defined, sizeof(Piece)); });
  });
}

std::size_t pageOf(const Access& access, LaneMask lanes) { return access.offsets[firstLane(lanes)] >> watchedPageBits; }

}  // namespace

void MemoryShadow::startBlock() {
  std::ranges::fill(shared_, neverWritten);
  std::ranges::fill(arrays_, Summary::unknown);
}

void MemoryShadow::startFrame(const Frame& frame) {
  if (frame.index >= locals_.size()) locals_.resize(frame.index + 1);
  locals_[frame.index].assign(frame.locals.size(), neverWritten);
}

std::uint8_t MemoryShadow::at(const Region& region, int lane, std::size_t offset) {
  if (region.kind == RegionKind::shared) return shared_[region.offsetInShared + offset];
  if (region.frame == nullptr && region.allocation->states == nullptr) {
    const bool isUnset = isUnsetWordAt({region.data, region.bytes}, offset - offset % unsetWordBytes);
    return isUnset ? region.allocation->unsetOrigin : defined;
  }
  if (region.frame == nullptr) return region.allocation->states->at(offset);
  return std::to_integer<std::uint8_t>(*localsOf(*region.frame).at(region.offsetInFrame + offset, lane));
}

void MemoryShadow::set(const Region& region, int lane, std::size_t offset, std::uint8_t state) {
  if (region.kind == RegionKind::shared) {
    editShared(region, offset, 1)[0] = state;
  } else if (region.frame != nullptr) {
    *localsOf(*region.frame).at(region.offsetInFrame + offset, lane) = std::byte{state};
  } else {
    region.allocation->states->fill(offset, 1, state);
  }
}

std::span<std::uint8_t> MemoryShadow::editShared(const Region& region, std::size_t offset, std::size_t bytes) {
  arrays_[sharedArrayAt(region.begin)] = Summary::hasGaps;
  return {&shared_[region.offsetInShared + offset], bytes};
}

// An array is examined at most once between two barriers.
bool MemoryShadow::isArrayDefined(const Region& region) {
  Summary& summary = arrays_[sharedArrayAt(region.begin)];
  if (summary == Summary::unknown) {
    summary = areDefined(&shared_[region.offsetInShared], region.bytes) ? Summary::allDefined : Summary::hasGaps;
  }
  return summary == Summary::allDefined;
}

bool MemoryShadow::isDefined(const Access& access, LaneMask lanes) {
  const Region& region = access.region;
  if (region.kind == RegionKind::shared)
    return isArrayDefined(region) || areLanesDefined(access, lanes, shared_.data(), region.offsetInShared);
  if (region.frame == nullptr) {
    const ByteStates& states = *region.allocation->states;
    const std::size_t page = pageOf(access, lanes);
    if (states.detailsOf(page) == nullptr) return states.isPageDefined(page);
    return areLanesDefined(access, lanes, states.detailsOf(page), -page * watchedPageBytes);
  }
  const LocalMemory locals = localsOf(*region.frame);
  if (access.stride == 0)
    return locals.areAllBitsSet(region.offsetInFrame + access.offsets[firstLane(lanes)], access.bytes, lanes);
  bool all = true;
  forEachPiece(access, region.offsetInFrame, [&]<class Piece>(Piece, LaneOffsets offsets) {
    forEachLane(lanes, [&](int lane) {
      all &= locals.read(offsets[lane], sizeof(Piece), lane) == std::numeric_limits<Piece>::max();
    });
  });
  return all;
}

void MemoryShadow::define(const Access& access, LaneMask lanes) {
  const Region& region = access.region;
  if (region.kind == RegionKind::shared) {
    if (arrays_[sharedArrayAt(region.begin)] != Summary::allDefined)
      defineLanes(access, lanes, shared_.data(), region.offsetInShared);
  } else if (region.frame == nullptr) {
    ByteStates& states = *region.allocation->states;
    const std::size_t page = pageOf(access, lanes);
    if (states.isPageDefined(page)) return;
    defineLanes(access, lanes, states.edit(page), -page * watchedPageBytes);
    states.noteDefined(page, std::size_t{1} * laneCount(lanes) * access.bytes);
  } else {
    const LocalMemory locals = localsOf(*region.frame);
    forEachPiece(access, region.offsetInFrame, [&](auto piece, LaneOffsets offsets) {
      if (access.stride == 0) {
        locals.setAllBits(offsets[firstLane(lanes)], sizeof piece, writableLanesOf(*region.frame, lanes, warpSize_));
      } else {
        forEachLane(lanes, [&](int lane) { locals.write(offsets[lane], sizeof piece, lane, ~std::uint64_t{0}); });
      }
    });
  }
}

}  // namespace gpulab::sim
