// An array or a variable in any kind of memory.
#pragma once

#include <string_view>

#include "machine/memory_map.h"

namespace gpulab::sim {

class Buffer;
struct Frame;

enum class RegionKind : std::uint8_t { none, global, constant, shared, local, parameter };

struct Region {
  RegionKind kind = RegionKind::none;
  bool isDynamicShared = false;
  Address begin = 0;
  std::size_t bytes = 0;
  std::byte* data = nullptr;       // Null for local memory, which is in `frame`.
  std::size_t offsetInShared = 0;  // The offset within the block's shared memory.
  std::size_t offsetInFrame = 0;
  std::string_view name{};
  const DataType* type = nullptr;
  Allocation* allocation = nullptr;
  Buffer* buffer = nullptr;
  Frame* frame = nullptr;
};

Region regionOf(Allocation& allocation);

}  // namespace gpulab::sim
