// The local memory of a frame, or a shadow of it. As on a GPU, the same word of all lanes lies together, in a row. So
// an access at the same offset in every lane is as fast as a copy between registers.
#pragma once

#include "machine/lanes.h"

namespace gpulab::sim {

class LocalMemory {
 public:
  LocalMemory(void* rows, int warpSize) : rows_(static_cast<std::byte*>(rows)), warpSize_(warpSize) {}

  [[nodiscard]] std::byte* at(std::size_t offset, int lane) const {
    return rows_ + offset / wordBytes * wordBytes * warpSize_ + wordBytes * lane + offset % wordBytes;
  }

  [[nodiscard]] std::uint64_t read(std::size_t offset, int bytes, int lane) const {
    std::uint64_t bits = 0;
    if (bytes == wordBytes && offset % wordBytes == 0) {
      std::memcpy(&bits, at(offset, lane), wordBytes);
      return bits;
    }
    for (int byte = 0; byte < bytes; ++byte)
      bits |= std::to_integer<std::uint64_t>(*at(offset + byte, lane)) << 8 * byte;
    return bits;
  }

  void write(std::size_t offset, int bytes, int lane, std::uint64_t bits) const {
    if (bytes == wordBytes && offset % wordBytes == 0) {
      std::memcpy(at(offset, lane), &bits, wordBytes);
      return;
    }
    for (int byte = 0; byte < bytes; ++byte) *at(offset + byte, lane) = static_cast<std::byte>(bits >> 8 * byte);
  }

  // These move an element of 1, 2, 4 or 8 bytes between some lanes of a register and the same offset in those lanes.
  void load(std::size_t offset, int bytes, LaneMask lanes, void* toRegister) const;
  void store(std::size_t offset, int bytes, LaneMask lanes, const void* fromRegister) const;

  // These two are for a shadow.
  [[nodiscard]] bool areAllBitsSet(std::size_t offset, int bytes, LaneMask lanes) const;
  void setAllBits(std::size_t offset, int bytes, LaneMask lanes) const;

  // Zeroes the words that these bytes touch.
  void clear(std::size_t offset, std::size_t bytes, LaneMask lanes) const;
  // Both offsets are multiples of a word, and the size is rounded up to one.
  void copyFrom(const LocalMemory& source, std::size_t sourceOffset, std::size_t offset, std::size_t bytes,
                LaneMask lanes) const;

 private:
  static constexpr int wordBytes = 4;

  [[nodiscard]] std::uint32_t* rowOf(std::size_t offset) const {
    return reinterpret_cast<std::uint32_t*>(at(offset / wordBytes * wordBytes, 0));
  }

  std::byte* rows_;
  int warpSize_;
};

}  // namespace gpulab::sim
