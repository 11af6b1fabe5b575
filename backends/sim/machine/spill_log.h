// Bytes that are written once and seldom read back. Those that do not fit a budget of memory go to a temporary file.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/system/descriptor.h"

namespace gpulab::sim {

class SpillLog {
 public:
  explicit SpillLog(std::size_t mostBytesInMemory) : mostBytesInMemory_(mostBytesInMemory) {}

  // Returns the position of the bytes.
  std::size_t append(std::span<const std::byte> bytes);
  // Throws std::bad_alloc if the file cannot be read.
  void read(std::size_t position, std::span<std::byte> bytes) const;
  void clear();

 private:
  void spill();

  std::size_t mostBytesInMemory_;
  std::vector<std::byte> latest_;
  Descriptor file_;
  std::size_t spilledBytes_ = 0;
};

}  // namespace gpulab::sim
