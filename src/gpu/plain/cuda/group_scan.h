// Prefix sums over a tile or a coalesced group.
#pragma once

#include "group_operators.h"
#include "groups.h"

namespace cooperative_groups {

template <class Group, class Value, class Operator = plus<Value>>
GPULAB_DEVICE Value inclusive_scan(const Group& group, Value value, Operator combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    Value earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, earlier);
  }
  return value;
}

template <class Group, class Value, class Operator = plus<Value>>
GPULAB_DEVICE Value exclusive_scan(const Group& group, Value value, Operator combine = {}) {
  Value earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value{} : earlier;
}

}  // namespace cooperative_groups
