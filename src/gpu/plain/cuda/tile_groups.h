// Groups that can shuffle and vote: tiles of a fixed size, and any set of lanes in a warp.
#pragma once

#include <type_traits>

#include "thread_groups.h"

namespace gpulab_groups {

// The lanes of the caller's tile of `size` threads, or every lane if the tile is wider than a warp.
GPULAB_DEVICE unsigned long long lanesOfTile(unsigned size) {
  return ~0ULL >> (64 - min(size, 64U)) << (__lane_id() & ~(size - 1));
}

GPULAB_DEVICE unsigned rankAmong(unsigned long long lanes) { return __popcll(lanes & ((1ULL << __lane_id()) - 1)); }

// A binary search with no branch, so that the lanes stay together.
GPULAB_DEVICE int laneOfRank(unsigned long long lanes, unsigned rank) {
  int lane = 0;
#pragma unroll
  for (int step = 32; step > 0; step /= 2) {
    lane += step * (static_cast<unsigned>(__popcll(lanes & ((1ULL << (lane + step)) - 1))) <= rank);
  }
  return lane;
}

// Turns a set of lanes into the set of their ranks among `members`.
GPULAB_DEVICE unsigned long long ranksOf(unsigned long long lanes, unsigned long long members) {
  unsigned long long ranks = 0;
  for (int rank = 0; members != 0; rank++, members &= members - 1) {
    ranks |= static_cast<unsigned long long>((lanes & members & (0 - members)) != 0) << rank;
  }
  return ranks;
}

// One word of shared memory for each thread, for shuffles between the warps of a tile.
GPULAB_DEVICE unsigned* tileScratch() {
  __shared__ unsigned cooperativeGroupsScratch[1024];
  return cooperativeGroupsScratch;
}

// What tiles and coalesced groups share.
class Subgroup : public cooperative_groups::thread_group {
 public:
  GPULAB_DEVICE unsigned thread_rank() const { return rank; }
  GPULAB_DEVICE unsigned meta_group_rank() const { return indexInParent; }
  GPULAB_DEVICE unsigned meta_group_size() const { return siblingCount; }

 protected:
  friend Partitioner;

  GPULAB_DEVICE Subgroup(const thread_group& members, unsigned indexInParent, unsigned siblingCount)
      : thread_group(members), indexInParent(indexInParent), siblingCount(siblingCount) {}

  unsigned indexInParent;
  unsigned siblingCount;
};

}  // namespace gpulab_groups

namespace cooperative_groups {

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public gpulab_groups::Subgroup {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two up to 1024");
  using Ranks = std::conditional_t<(Size > 32), unsigned long long, unsigned>;

 public:
  static GPULAB_DEVICE constexpr unsigned size() { return Size; }
  static GPULAB_DEVICE constexpr unsigned num_threads() { return Size; }

  GPULAB_DEVICE void sync() const {
    if constexpr (Size > 32) {
      if (spansWarps()) return gpulab_groups::syncWarpsOfTile(arrivals, Size);
    }
    gpulab_groups::syncLanes(lanes);
  }

  template <class Value>
  GPULAB_DEVICE Value shfl(Value value, int source) const {
    if constexpr (Size > 32) {
      if (spansWarps()) return readAcrossWarps(value, source % Size);
    }
    return gpulab_groups::shuffle(lanes, value, source, Size);
  }

  template <class Value>
  GPULAB_DEVICE Value shfl_up(Value value, unsigned delta) const {
    if constexpr (Size > 32) {
      if (spansWarps()) return readAcrossWarps(value, rank >= delta ? rank - delta : rank);
    }
    return gpulab_groups::shuffleUp(lanes, value, delta, Size);
  }

  template <class Value>
  GPULAB_DEVICE Value shfl_down(Value value, unsigned delta) const {
    if constexpr (Size > 32) {
      if (spansWarps()) return readAcrossWarps(value, rank + delta < Size ? rank + delta : rank);
    }
    return gpulab_groups::shuffleDown(lanes, value, delta, Size);
  }

  template <class Value>
  GPULAB_DEVICE Value shfl_xor(Value value, unsigned flippedBits) const {
    if constexpr (Size > 32) {
      if (spansWarps()) return readAcrossWarps(value, (rank ^ flippedBits) % Size);
    }
    return gpulab_groups::shuffleXor(lanes, value, flippedBits, Size);
  }

  GPULAB_DEVICE int any(int predicate) const {
    int result = gpulab_groups::anyLane(lanes, predicate);
    if constexpr (Size > 32) {
      for (unsigned distance = warpSize; distance < Size; distance *= 2) result |= shfl_xor(result, distance);
    }
    return result;
  }

  GPULAB_DEVICE int all(int predicate) const { return any(predicate == 0) == 0; }

  GPULAB_DEVICE Ranks ballot(int predicate) const {
    static_assert(Size <= 64, "a ballot has at most 64 bits");
    Ranks ranks = toRanks(gpulab_groups::ballotOf(lanes, predicate));
    if constexpr (Size > 32) {
      if (spansWarps()) {
        ranks <<= rank & 32;
        ranks |= shfl_xor(ranks, 32);
      }
    }
    return ranks;
  }

  template <class Value>
  GPULAB_DEVICE unsigned match_any(Value value) const {
    static_assert(Size <= 32, "match needs a tile within one warp");
    return toRanks(gpulab_groups::matchAny(lanes, value));
  }

  template <class Value>
  GPULAB_DEVICE unsigned match_all(Value value, int& allEqual) const {
    static_assert(Size <= 32, "match needs a tile within one warp");
    return toRanks(gpulab_groups::matchAll(lanes, value, &allEqual));
  }

 protected:
  friend gpulab_groups::Partitioner;
  using Subgroup::Subgroup;

 private:
  static GPULAB_DEVICE bool spansWarps() { return static_cast<int>(Size) > warpSize; }
  static GPULAB_DEVICE Ranks toRanks(unsigned long long chosen) { return chosen >> (__lane_id() & ~(Size - 1)); }

  template <class Value>
  GPULAB_DEVICE Value readAcrossWarps(Value value, unsigned source) const {
    unsigned words[(sizeof(Value) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    const unsigned self = gpulab_groups::rankInBlock();
    for (unsigned& word : words) {
      gpulab_groups::tileScratch()[self] = word;
      gpulab_groups::syncWarpsOfTile(arrivals, Size);
      word = gpulab_groups::tileScratch()[self / Size * Size + source];
      gpulab_groups::syncWarpsOfTile(arrivals, Size);
    }
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
  friend gpulab_groups::Partitioner;

  GPULAB_DEVICE thread_block_tile(const thread_group& members, unsigned indexInParent, unsigned siblingCount)
      : thread_block_tile<Size, void>(members, indexInParent, siblingCount) {}
};

// Sets of ranks have 64 bits here, since the group may fill a warp of 64 lanes.
class coalesced_group : public gpulab_groups::Subgroup {
 public:
  GPULAB_DEVICE unsigned size() const { return count; }
  GPULAB_DEVICE unsigned num_threads() const { return count; }
  GPULAB_DEVICE void sync() const { gpulab_groups::syncLanes(lanes); }

  template <class Value>
  GPULAB_DEVICE Value shfl(Value value, unsigned source) const {
    return gpulab_groups::shuffle(lanes, value, gpulab_groups::laneOfRank(lanes, source % size()), warpSize);
  }

  template <class Value>
  GPULAB_DEVICE Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, rank - delta * (rank >= delta));
  }

  template <class Value>
  GPULAB_DEVICE Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, rank + delta * (rank + delta < count));
  }

  GPULAB_DEVICE int any(int predicate) const { return gpulab_groups::anyLane(lanes, predicate); }
  GPULAB_DEVICE int all(int predicate) const { return gpulab_groups::allLanes(lanes, predicate); }

  GPULAB_DEVICE unsigned long long ballot(int predicate) const {
    return gpulab_groups::ranksOf(gpulab_groups::ballotOf(lanes, predicate), lanes);
  }

  template <class Value>
  GPULAB_DEVICE unsigned long long match_any(Value value) const {
    return gpulab_groups::ranksOf(gpulab_groups::matchAny(lanes, value), lanes);
  }

  template <class Value>
  GPULAB_DEVICE unsigned long long match_all(Value value, int& allEqual) const {
    return gpulab_groups::ranksOf(gpulab_groups::matchAll(lanes, value, &allEqual), lanes);
  }

 private:
  friend gpulab_groups::Partitioner;

  GPULAB_DEVICE coalesced_group(const thread_group& members, unsigned indexInParent, unsigned siblingCount)
      : Subgroup(members, indexInParent, siblingCount) {}
};

}  // namespace cooperative_groups
