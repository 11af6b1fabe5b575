// The blocks that the program's own code has taken from malloc or new, so that the host's side of a copy can be
// checked.
#pragma once

#include <memory>
#include <optional>

#include "machine/memory_map.h"

namespace gpulab::sim {

struct HeapBlock {
  Address begin = 0;
  std::size_t bytes = 0;
  std::uint64_t id = 0;
  bool isFreed = false;
  // Unwinding the stack is slow, so a program with very many blocks has these only for its large ones.
  std::shared_ptr<const Place> allocatedAt{}, freedAt{};
};

// A freed block is known for a while, during which its memory is not reused.
std::optional<HeapBlock> heapBlockAt(Address address);

}  // namespace gpulab::sim
