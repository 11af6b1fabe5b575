// A copy that is divided among the threads of a group. Words that go to shared memory arrive only at wait().
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups {

template <class Group>
GPULAB_DEVICE void memcpy_async(const Group& group, void* destination, const void* source, size_t bytes) {
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) % 4 == 0) {
    for (size_t at = 4 * group.thread_rank(); at < bytes; at += 4 * group.size())
      __pipeline_memcpy_async(to + at, from + at, 4);
  } else {
    for (size_t at = group.thread_rank(); at < bytes; at += group.size()) to[at] = from[at];
  }
  __pipeline_commit();
}

template <class Group, class Element>
GPULAB_DEVICE void memcpy_async(const Group& group, Element* destination, size_t destinationCount,
                                const Element* source, size_t sourceCount) {
  memcpy_async(group, destination, source, min(destinationCount, sourceCount) * sizeof(Element));
}

template <unsigned PendingCopies, class Group>
GPULAB_DEVICE void wait_prior(const Group& group) {
  __pipeline_wait_prior(PendingCopies);
  group.sync();
}

template <class Group>
GPULAB_DEVICE void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
