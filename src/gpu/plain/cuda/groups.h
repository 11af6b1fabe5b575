// CUDA's cooperative groups at either warp size: the grid, the block, tiles and groups of active lanes. The simulator
// and the AMD drop-in share this code. Each first defines GPULAB_DEVICE, and the warp primitives in namespace
// gpulab_groups.
#pragma once

#include "group_partitions.h"

namespace cooperative_groups {

template <class Group>
GPULAB_DEVICE void sync(const Group& group) {
  group.sync();
}

template <class Group>
GPULAB_DEVICE void synchronize(const Group& group) {
  group.sync();
}

template <class Group>
GPULAB_DEVICE auto thread_rank(const Group& group) {
  return group.thread_rank();
}

template <class Group>
GPULAB_DEVICE auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
GPULAB_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
GPULAB_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
