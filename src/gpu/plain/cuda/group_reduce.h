// Reductions over a tile or a coalesced group. Every member gets the result.
#pragma once

#include "group_scan.h"

namespace cooperative_groups {

template <unsigned Size, class Parent, class Value, class Operator>
GPULAB_DEVICE auto reduce(const thread_block_tile<Size, Parent>& tile, Value value, Operator combine) {
  decltype(combine(value, value)) total = value;
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    total = combine(total, tile.shfl_xor(total, distance));
  return total;
}

template <class Value, class Operator>
GPULAB_DEVICE auto reduce(const coalesced_group& group, Value value, Operator combine) {
  decltype(combine(value, value)) total = value;
  return group.shfl(inclusive_scan(group, total, combine), group.size() - 1);
}

}  // namespace cooperative_groups
