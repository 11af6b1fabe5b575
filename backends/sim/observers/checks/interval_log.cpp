#include "observers/checks/interval_log.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostEntries = 1 << 14;

}  // namespace

void IntervalLog::append(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  const Access& access = ordered.access;
  const LaneOffsets offsets = access.offsets + access.region.offsetInShared;
  Entry& entry = entries_.emplace_back(
      Entry{ordered.epoch(), lanes, 0, 0, 0, static_cast<std::uint8_t>(access.bytes), writes, !access.stride});
  if (access.stride) {
    entry.stride = *access.stride;
    entry.origin = offsets[firstLane(lanes)] - firstLane(lanes) * entry.stride;
    return;
  }
  entry.origin = offsets.origin;
  entry.list = listedCount_;
  listedCount_ += maxLanes;
  if (distances_.size() < listedCount_) distances_.resize(2 * listedCount_);
  std::uint16_t* list = &distances_[entry.list];
  if (access.pattern != nullptr) {
    std::memcpy(list, access.pattern->shortDistances.data(), sizeof access.pattern->shortDistances);
  } else {
    forEachLane(lanes, [&](int lane) { list[lane] = offsets.distances[lane]; });
  }
}

bool IntervalLog::tag(const Entry& entry) {
  Tag conflicts = 0;
  const auto isOthers = [](Tag tag, Tag own) -> Tag { return (tag != nobody) & (tag != own); };
  const auto tagUnits = [&](Tag* __restrict writers, Tag* __restrict readers, int count, Tag own, Tag nextThread) {
    if (entry.writes) {
      for (int unit = 0; unit < count; ++unit, own += nextThread) {
        conflicts |= isOthers(std::exchange(writers[unit], own), own) | isOthers(readers[unit], own);
      }
      return;
    }
    for (int unit = 0; unit < count; ++unit, own += nextThread) {
      conflicts |= isOthers(writers[unit], own);
      readers[unit] = isOthers(readers[unit], own) != 0 ? several : own;
    }
  };
  const auto tagFromLane = [&](int lane, int count, Tag nextThread) {
    const std::size_t unit = offsetOf(entry, lane) >> unitBits_;
    tagUnits(&writers_[unit], &readers_[unit], count, entry.epoch.thread + lane + 1, nextThread);
  };
  const int unitsPerLane = entry.bytes >> unitBits_;
  if (unitsPerLane != 1) {
    forEachLane(entry.lanes, [&](int lane) { tagFromLane(lane, unitsPerLane, 0); });
  } else if (!entry.areListed && entry.stride == entry.bytes) {
    tagFromLane(firstLane(entry.lanes), laneSpan(entry.lanes), 1);
  } else {
    forEachLane(entry.lanes, [&](int lane) { tagFromLane(lane, 1, 0); });
  }
  return conflicts == 0;
}

void IntervalLog::enterInterval(const HappensBefore& order) {
  const std::pair now(order.block, order.barrierTime);
  if (interval_ == now) return;
  interval_ = now;
  entries_.clear();
  listedCount_ = taggedEntries_ = 0;
  hasEnded_ = false;
}

bool IntervalLog::addQuietRead(const OrderedAccess& ordered) {
  enterInterval(ordered.order);
  const bool needsSmallerUnits = ordered.access.bytes >> unitBits_ == 0;
  if (hasEnded_ || taggedEntries_ != 0 || needsSmallerUnits || entries_.size() == mostEntries) [[unlikely]]
    return false;
  append(ordered, ordered.access.lanes, false);
  return true;
}

bool IntervalLog::add(const OrderedAccess& ordered, LaneMask lanes, bool writes) {
  enterInterval(ordered.order);
  hasEnded_ |=
      entries_.size() == mostEntries || (writes && ordered.access.step.instruction.strength != Strength::plain);
  if (hasEnded_) return false;

  append(ordered, lanes, writes);
  const bool hasWrites = writes || taggedEntries_ != 0;
  if (const int bits = std::countr_zero<unsigned>(ordered.access.bytes); bits < unitBits_) {
    unitBits_ = bits;
    taggedEntries_ = 0;
  }
  if (!hasWrites) return true;
  if (taggedEntries_ == 0) {
    constexpr std::size_t widestAccess = 32;  // It may reach past the end of the page.
    for (std::vector<Tag>* tags : {&writers_, &readers_}) {
      tags->resize((pageBytes_ + widestAccess) >> unitBits_);
      std::memset(tags->data(), nobody, tags->size() * sizeof(Tag));
    }
  }
  while (taggedEntries_ < entries_.size()) hasEnded_ |= !tag(entries_[taggedEntries_++]);
  if (hasEnded_) entries_.pop_back();
  return !hasEnded_;
}

}  // namespace gpulab::sim
