// A copy that is divided among the threads of a group. It happens at once.
#pragma once

#include "groups.h"

namespace cooperative_groups {

template <class Group, class Element>
GPULAB_DEVICE void memcpy_async(const Group& group, Element* destination, size_t destinationCount,
                                const Element* source, size_t sourceCount) {
  size_t count = min(destinationCount, sourceCount);
  for (size_t i = group.thread_rank(); i < count; i += group.size()) destination[i] = source[i];
}

template <class Group>
GPULAB_DEVICE void memcpy_async(const Group& group, void* destination, const void* source, size_t bytes) {
  using Word [[gnu::may_alias]] = unsigned;
  if ((reinterpret_cast<size_t>(destination) | reinterpret_cast<size_t>(source) | bytes) % sizeof(Word) == 0) {
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Word); i += group.size()) {
      static_cast<Word*>(destination)[i] = static_cast<const Word*>(source)[i];
    }
  } else {
    memcpy_async(group, static_cast<char*>(destination), bytes, static_cast<const char*>(source), bytes);
  }
}

template <class Group>
GPULAB_DEVICE void wait(const Group& group) {
  group.sync();
}

template <unsigned PendingCopies, class Group>
GPULAB_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
