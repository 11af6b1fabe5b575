#include "machine/collectives.h"

#include <algorithm>
#include <optional>

namespace gpulab::sim {
namespace {

struct Outcome {
  std::uint64_t value = 0;
  bool flag = false;
};

// A shuffle's last two operands.
struct ShufflePattern {
  ShufflePattern(const Step& step, int lane) : kind(step.instruction.modeAs<CollectiveKind>()) {
    const auto segment = static_cast<std::uint32_t>(step.get(step.source(3), lane));
    const bool plain = step.instruction.plainWidth;
    const int laneBits = plain ? step.block.warpSize - 1 : laneGroup - 1;
    fixedBits = static_cast<int>(plain ? -segment : segment >> 8) | ~laneBits;
    clamp = plain ? (kind == CollectiveKind::shuffleUp ? 0 : laneBits) : static_cast<int>(segment);
    amount = static_cast<int>(step.get(step.source(2), lane)) & laneBits;
  }

  // The lane to read from, or -1 if that lies outside the lane's segment.
  [[nodiscard]] int sourceOf(int lane) const {
    const int limit = (lane & fixedBits) | (clamp & ~fixedBits);
    if (kind == CollectiveKind::shuffleUp) return lane - amount >= limit ? lane - amount : -1;
    const int source = kind == CollectiveKind::shuffleDown  ? lane + amount
                       : kind == CollectiveKind::shuffleXor ? lane ^ amount
                                                            : (lane & fixedBits) | (amount & ~fixedBits);
    return source <= limit ? source : -1;
  }

  CollectiveKind kind;
  int fixedBits, clamp, amount;
};

bool isUniform(const Step& step, const Operand& operand) {
  if (operand.constant) return true;
  std::uint64_t differences = 0;
  const auto compare = [&](const auto* words) {
    forAllLanes(step.lanes,
                [&, first = words[firstLane(step.lanes)]](int lane) { differences |= words[lane] ^ first; });
  };
  operand.wide ? compare(step.words<std::uint64_t>(operand)) : compare(step.words<std::uint32_t>(operand));
  return differences == 0;
}

// The usual case: a full warp arrives together at a __syncwarp, or at a shuffle with one pattern for all of its lanes.
bool completeAtOnce(Block& block, Warp& warp) {
  LanePath& path = warp.paths[0];
  if (warp.paths.size() != 1 || path.state != PathState::atCollective || path.lanes != firstLanes(block.warpSize))
    return false;
  const Step step(block, warp, path);
  const auto kind = step.instruction.modeAs<CollectiveKind>();
  const bool isSimple =
      kind == CollectiveKind::sync || (isShuffle(kind) && step.instruction.resultCount == 1 &&
                                       isUniform(step, step.source(2)) && isUniform(step, step.source(3)));
  if (!isSimple || (path.lanes & ~step.get(step.source(0), 0)) != 0 || !isUniform(step, step.source(0))) return false;

  block.events.lanesMet(warp, path.lanes, kind);
  if (isShuffle(kind)) {
    PerLane<int> sources;
    forAllLanes(path.lanes, [&sources, pattern = ShufflePattern(step, 0)](int lane) {
      const int source = pattern.sourceOf(lane);
      sources[lane] = source >= 0 ? source : lane;
    });
    block.events.shuffling(warp, path.lanes, sources);
    alignas(LaneStorage) PerLane<std::uint32_t> moved;
    forAllLanes(path.lanes, [&, values = step.words<std::uint32_t>(step.source(1))](int lane) {
      moved[lane] = values[sources[lane]];
    });
    copyLanes(step.storage(step.instruction.operands[0]), moved.data(), path.lanes, false);
  }
  path.state = PathState::ready;
  ++path.position;
  return true;
}

std::uint32_t combine(const Instruction& instruction, std::uint32_t total, std::uint32_t value) {
  const bool isLess =
      instruction.isSigned ? static_cast<std::int32_t>(value) < static_cast<std::int32_t>(total) : value < total;
  switch (instruction.modeAs<CollectiveKind>()) {
    case CollectiveKind::min: return isLess ? value : total;
    case CollectiveKind::max: return isLess ? total : value;
    case CollectiveKind::bitAnd: return total & value;
    case CollectiveKind::bitOr: return total | value;
    case CollectiveKind::bitXor: return total ^ value;
    default: return total + value;
  }
}

class CollectiveRunner {
 public:
  CollectiveRunner(Block& block, Warp& warp) : block_(block), warp_(warp) {}

  void complete() {
    for (const LanePath& path : warp_.paths) {
      if (path.state == PathState::atCollective) gather(Step(block_, warp_, path));
    }
    LaneMask done = 0;
    for (LaneMask remaining = waiting_; remaining != 0;) {
      const int leader = firstLane(remaining);
      LaneMask peers = 0;
      forEachLane(remaining, [&](int lane) {
        peers |= LaneMask{members_[lane] == members_[leader] && kinds_[lane] == kinds_[leader]} << lane;
      });
      remaining &= ~peers;
      if (peers != members_[leader]) continue;
      run(peers, kinds_[leader]);
      done |= peers;
    }
    for (std::size_t at = 0, count = warp_.paths.size(); at < count; ++at) {
      LanePath released = warp_.paths[at];
      released.lanes &= done;
      if (released.lanes == 0) continue;
      released.state = PathState::ready;
      ++released.position;
      if ((warp_.paths[at].lanes &= ~done) == 0) {
        warp_.paths[at] = released;
      } else {
        warp_.paths.push_back(released);
      }
    }
  }

 private:
  void gather(const Step& step) {
    const auto kind = step.instruction.modeAs<CollectiveKind>();
    waiting_ |= step.lanes;
    LaneMask lanesOutsideMask = 0;
    forEachLane(step.lanes, [&](int lane) {
      members_[lane] = step.get(step.source(0), lane) & warp_.liveLanes;
      lanesOutsideMask |= laneBit(lane) & ~members_[lane];
      kinds_[lane] = kind;
      values_[lane] = kind == CollectiveKind::sync ? 0 : step.get(step.source(1), lane);
    });
    if (lanesOutsideMask != 0) {
      block_.events.lanesOutsideMask(step, lanesOutsideMask);
      forEachLane(step.lanes, [&](int lane) { members_[lane] = step.lanes; });  // As on AMD, which ignores masks.
    }
  }

  [[nodiscard]] LaneMask lanesWithValue(LaneMask peers, std::uint64_t value) const {
    LaneMask lanes = 0;
    forEachLane(peers, [&](int lane) { lanes |= LaneMask{values_[lane] == value} << lane; });
    return lanes;
  }

  // For the operations that give every lane the same result.
  [[nodiscard]] Outcome summarize(const Instruction& instruction, LaneMask peers) const {
    const auto kind = instruction.modeAs<CollectiveKind>();
    const std::uint64_t first = values_[firstLane(peers)];
    if (kind >= CollectiveKind::add) {
      std::uint32_t total = first;
      forEachLane(peers & (peers - 1), [&](int lane) { total = combine(instruction, total, values_[lane]); });
      return {total, false};
    }
    const bool allEqual = lanesWithValue(peers, first) == peers;
    if (kind == CollectiveKind::matchAll) return {allEqual ? peers : 0, allEqual};
    const LaneMask votes = peers & ~lanesWithValue(peers, 0);
    if (kind == CollectiveKind::ballot) return {votes, false};
    return {kind == CollectiveKind::all ? votes == peers : kind == CollectiveKind::any ? votes != 0 : allEqual, false};
  }

  // Gives each of `peers` the outcome that outcomeOf(step, lane) computes.
  template <class OutcomeOf>
  void setResults(LaneMask peers, OutcomeOf outcomeOf) {
    for (const LanePath& path : warp_.paths) {
      if ((path.lanes & peers) == 0) continue;
      const Step step(block_, warp_, path);
      const std::span<const Operand> results = step.instruction.results();
      forEachLane(path.lanes & peers, [&](int lane) {
        const Outcome outcome = outcomeOf(step, lane);
        step.set(results[0], lane, outcome.value);
        if (results.size() == 2) step.set(results[1], lane, outcome.flag ? 1 : 0);
      });
    }
  }

  void shuffle(LaneMask peers) {
    PerLane<int> sources;
    LaneMask withinSegment = 0;
    for (const LanePath& path : warp_.paths) {
      const Step step(block_, warp_, path);
      forEachLane(path.lanes & peers, [&](int lane) {
        const int source = ShufflePattern(step, lane).sourceOf(lane);
        sources[lane] = source >= 0 ? source : lane;
        withinSegment |= LaneMask{source >= 0} << lane;
      });
    }
    block_.events.shuffling(warp_, peers, sources);
    setResults(peers, [&](const Step&, int lane) {
      return Outcome{hasLane(peers, sources[lane]) ? values_[sources[lane]] : 0, hasLane(withinSegment, lane)};
    });
  }

  void run(LaneMask peers, CollectiveKind kind) {
    block_.events.lanesMet(warp_, peers, kind);
    if (kind == CollectiveKind::sync) return;
    if (isShuffle(kind)) return shuffle(peers);
    std::optional<Outcome> common;
    setResults(peers, [&](const Step& step, int lane) {
      if (kind == CollectiveKind::matchAny) return Outcome{lanesWithValue(peers, values_[lane])};
      if (!common) common = summarize(step.instruction, peers);
      return *common;
    });
  }

  Block& block_;
  Warp& warp_;
  LaneMask waiting_ = 0;
  // Only the waiting lanes are filled in.
  PerLane<LaneMask> members_;
  PerLane<CollectiveKind> kinds_;
  PerLane<std::uint64_t> values_;
};

}  // namespace

void completeCollectives(Block& block, Warp& warp) {
  if (!completeAtOnce(block, warp)) CollectiveRunner(block, warp).complete();
}

}  // namespace gpulab::sim
