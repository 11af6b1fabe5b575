// The functions that divide a group into smaller ones.
#pragma once

#include "tile_groups.h"

namespace gpulab_groups {

// All subgroups are created here. Their constructors are not public.
struct Partitioner {
  using Group = cooperative_groups::thread_group;
  using Coalesced = cooperative_groups::coalesced_group;

  static GPULAB_DEVICE Group tileOfBlock(unsigned size) {
    return {Group::Kind::Lanes, size, rankInBlock() & (size - 1), lanesOfTile(size)};
  }

  // Each tile gets its own counter. Tiles are numbered as the nodes of a binary tree over 1024 threads, so tiles of
  // different sizes never share one.
  template <class Parent>
  static GPULAB_DEVICE void giveBarrier(Group& tile, const Parent& parent) {
    __shared__ unsigned cooperativeGroupsArrivals[32];
    tile.kind = Group::Kind::Warps;
    tile.arrivals = &cooperativeGroupsArrivals[(1024 + rankInBlock()) / tile.count];
    parent.sync();
    if (tile.rank == 0) *tile.arrivals = 0;
    parent.sync();
  }

  template <class Tile, class Parent>
  static GPULAB_DEVICE Tile fixedTile(const Parent& parent) {
    constexpr unsigned size = Tile::size();
    Group members = tileOfBlock(size);
    if constexpr (size > 32) {
      if (size == parent.size() && parent.kind == Group::Kind::Warps) {
        members = parent;
      } else if (static_cast<int>(size) > warpSize) {
        giveBarrier(members, parent);
      }
    }
    return {members, static_cast<unsigned>(parent.thread_rank() / size),
            static_cast<unsigned>((parent.size() + size - 1) / size)};
  }

  static GPULAB_DEVICE Coalesced ofLanes(unsigned long long lanes, unsigned index = 0, unsigned siblingCount = 1) {
    return {{Group::Kind::Lanes, static_cast<unsigned>(__popcll(lanes)), rankAmong(lanes), lanes}, index, siblingCount};
  }

  static GPULAB_DEVICE Coalesced tileOfLanes(const Group& parent, unsigned size) {
    unsigned index = parent.rank / size;
    unsigned first = index * size;
    unsigned last = min(first + size, static_cast<unsigned>(parent.count)) - 1;
    unsigned long long span = (2ULL << laneOfRank(parent.lanes, last)) - (1ULL << laneOfRank(parent.lanes, first));
    return ofLanes(parent.lanes & span, index, (parent.count + size - 1) / size);
  }

  static GPULAB_DEVICE Group tileOfAny(const Group& parent, unsigned size) {
    assert(static_cast<int>(size) <= warpSize && "a tile whose size is chosen at run time must fit in a warp");
    if (parent.kind == Group::Kind::Lanes) return tileOfLanes(parent, size);
    return tileOfBlock(size);
  }

  template <class Label>
  static GPULAB_DEVICE Coalesced byLabel(const Group& parent, Label label) {
    unsigned long long peers = matchAny(parent.lanes, label);
    unsigned long long leaders = ballotOf(parent.lanes, rankAmong(peers) == 0);
    return ofLanes(peers, __popcll(leaders & ((peers & (0 - peers)) - 1)), __popcll(leaders));
  }

  static GPULAB_DEVICE Coalesced byPredicate(const Group& parent, bool predicate) {
    return ofLanes(matchAny(parent.lanes, predicate), predicate, 2);
  }
};

}  // namespace gpulab_groups

namespace cooperative_groups {

template <unsigned Size, class Parent>
GPULAB_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return gpulab_groups::Partitioner::fixedTile<thread_block_tile<Size, Parent>>(parent);
}

GPULAB_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return gpulab_groups::Partitioner::tileOfAny(parent, size);
}

GPULAB_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return gpulab_groups::Partitioner::tileOfLanes(parent, size);
}

GPULAB_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

GPULAB_DEVICE coalesced_group coalesced_threads() {
  return gpulab_groups::Partitioner::ofLanes(gpulab_groups::activeLanes());
}

template <class Label>
GPULAB_DEVICE coalesced_group labeled_partition(const gpulab_groups::Subgroup& parent, Label label) {
  return gpulab_groups::Partitioner::byLabel(parent, label);
}

GPULAB_DEVICE coalesced_group binary_partition(const gpulab_groups::Subgroup& parent, bool predicate) {
  return gpulab_groups::Partitioner::byPredicate(parent, predicate);
}

}  // namespace cooperative_groups
