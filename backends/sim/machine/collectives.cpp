#include "machine/collectives.h"

#include <algorithm>
#include <optional>

namespace gpulab::sim {
namespace {

struct Outcome {
  std::uint64_t value = 0;
  bool flag = false;
};

// The lane that a shuffle reads from, or nothing if that lies outside the lane's segment.
std::optional<int> shuffleSource(const Step& step, int lane) {
  const auto kind = step.instruction.modeAs<CollectiveKind>();
  const auto segment = static_cast<std::uint32_t>(step.get(step.source(3), lane));
  const bool plain = step.instruction.plainWidth;
  const int laneBits = plain ? step.block.warpSize - 1 : laneGroup - 1;
  const int fixedBits = static_cast<int>(plain ? -segment : segment >> 8) | ~laneBits;
  const int clamp = plain ? (kind == CollectiveKind::ShuffleUp ? 0 : laneBits) : static_cast<int>(segment);
  const int amount = static_cast<int>(step.get(step.source(2), lane)) & laneBits;
  const int limit = (lane & fixedBits) | (clamp & ~fixedBits);
  if (kind == CollectiveKind::ShuffleUp) return lane - amount >= limit ? std::optional(lane - amount) : std::nullopt;
  const int source = kind == CollectiveKind::ShuffleDown  ? lane + amount
                     : kind == CollectiveKind::ShuffleXor ? lane ^ amount
                                                          : (lane & fixedBits) | (amount & ~fixedBits);
  return source <= limit ? std::optional(source) : std::nullopt;
}

std::uint32_t combine(const Instruction& instruction, std::uint32_t total, std::uint32_t value) {
  const bool isLess =
      instruction.isSigned ? static_cast<std::int32_t>(value) < static_cast<std::int32_t>(total) : value < total;
  switch (instruction.modeAs<CollectiveKind>()) {
    case CollectiveKind::Min: return isLess ? value : total;
    case CollectiveKind::Max: return isLess ? total : value;
    case CollectiveKind::And: return total & value;
    case CollectiveKind::Or: return total | value;
    case CollectiveKind::Xor: return total ^ value;
    default: return total + value;
  }
}

class Meeting {
 public:
  Meeting(Block& block, Warp& warp) : block(block), warp(warp) {}

  void complete() {
    for (const LanePath& path : warp.paths) {
      if (path.state == PathState::AtCollective) gather(Step(block, warp, path));
    }
    LaneMask done = 0;
    for (LaneMask remaining = waiting; remaining != 0;) {
      const int leader = firstLane(remaining);
      LaneMask peers = 0;
      forEachLane(remaining, [&](int lane) {
        peers |= LaneMask{members[lane] == members[leader] && kinds[lane] == kinds[leader]} << lane;
      });
      remaining &= ~peers;
      if (peers != members[leader]) continue;
      run(peers, kinds[leader]);
      done |= peers;
    }
    for (std::size_t at = 0, count = warp.paths.size(); at < count; ++at) {
      LanePath released = warp.paths[at];
      released.lanes &= done;
      if (released.lanes == 0) continue;
      released.state = PathState::Ready;
      ++released.position;
      if ((warp.paths[at].lanes &= ~done) == 0) {
        warp.paths[at] = released;
      } else {
        warp.paths.push_back(released);
      }
    }
  }

 private:
  void gather(const Step& step) {
    const auto kind = step.instruction.modeAs<CollectiveKind>();
    waiting |= step.lanes;
    LaneMask strangers = 0;
    forEachLane(step.lanes, [&](int lane) {
      members[lane] = step.get(step.source(0), lane) & warp.liveLanes;
      strangers |= laneBit(lane) & ~members[lane];
      kinds[lane] = kind;
      values[lane] = kind == CollectiveKind::Sync ? 0 : step.get(step.source(1), lane);
    });
    if (strangers != 0) {
      block.events.lanesOutsideMask(step, strangers);
      forEachLane(step.lanes, [&](int lane) { members[lane] = step.lanes; });  // As on AMD, which ignores masks.
    }
  }

  [[nodiscard]] LaneMask lanesWithValue(LaneMask peers, std::uint64_t value) const {
    LaneMask lanes = 0;
    forEachLane(peers, [&](int lane) { lanes |= LaneMask{values[lane] == value} << lane; });
    return lanes;
  }

  // For the operations that give every lane the same result.
  [[nodiscard]] Outcome summarize(const Instruction& instruction, LaneMask peers) const {
    const auto kind = instruction.modeAs<CollectiveKind>();
    const std::uint64_t first = values[firstLane(peers)];
    if (kind >= CollectiveKind::Add) {
      std::uint32_t total = first;
      forEachLane(peers & (peers - 1), [&](int lane) { total = combine(instruction, total, values[lane]); });
      return {total, false};
    }
    const bool allEqual = lanesWithValue(peers, first) == peers;
    if (kind == CollectiveKind::MatchAll) return {allEqual ? peers : 0, allEqual};
    const LaneMask votes = peers & ~lanesWithValue(peers, 0);
    if (kind == CollectiveKind::Ballot) return {votes, false};
    return {kind == CollectiveKind::All ? votes == peers : kind == CollectiveKind::Any ? votes != 0 : allEqual, false};
  }

  // Gives each of `peers` the outcome that outcomeOf(step, lane) computes.
  template <class OutcomeOf>
  void setResults(LaneMask peers, OutcomeOf outcomeOf) {
    for (const LanePath& path : warp.paths) {
      if ((path.lanes & peers) == 0) continue;
      const Step step(block, warp, path);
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
    for (const LanePath& path : warp.paths) {
      const Step step(block, warp, path);
      forEachLane(path.lanes & peers, [&](int lane) {
        const std::optional<int> source = shuffleSource(step, lane);
        sources[lane] = source.value_or(lane);
        withinSegment |= LaneMask{source.has_value()} << lane;
      });
    }
    block.events.shuffling(warp, peers, sources);
    setResults(peers, [&](const Step&, int lane) {
      return Outcome{hasLane(peers, sources[lane]) ? values[sources[lane]] : 0, hasLane(withinSegment, lane)};
    });
  }

  void run(LaneMask peers, CollectiveKind kind) {
    block.events.lanesMet(warp, peers, kind);
    if (kind == CollectiveKind::Sync) return;
    if (isShuffle(kind)) return shuffle(peers);
    std::optional<Outcome> common;
    setResults(peers, [&](const Step& step, int lane) {
      if (kind == CollectiveKind::MatchAny) return Outcome{lanesWithValue(peers, values[lane])};
      if (!common) common = summarize(step.instruction, peers);
      return *common;
    });
  }

  Block& block;
  Warp& warp;
  LaneMask waiting = 0;
  // Only the waiting lanes are filled in.
  PerLane<LaneMask> members;
  PerLane<CollectiveKind> kinds;
  PerLane<std::uint64_t> values;
};

}  // namespace

void completeCollectives(Block& block, Warp& warp) { Meeting(block, warp).complete(); }

}  // namespace gpulab::sim
