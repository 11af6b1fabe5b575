#include "machine/local_memory.h"

namespace gpulab::sim {
namespace {

constexpr auto allOnes = [] {
  PerLane<std::uint64_t> ones{};
  ones.fill(~std::uint64_t{0});
  return ones;
}();

bool isAligned(std::size_t offset, int bytes) { return (offset & (std::min(bytes, 4) - 1)) == 0; }

// The bits of its word that an element of up to 4 bytes has.
std::uint32_t bitsInWord(std::size_t offset, int bytes) { return ~0U >> (32 - 8 * bytes) << offset % 4 * 8; }

// Sets the given lanes of a row or a register to valueOf(lane).
template <class Word, class ValueOf>
[[gnu::always_inline]] inline void setLanes(void* to, LaneMask lanes, ValueOf valueOf) {
  for (int first = 0; lanes != 0; lanes >>= laneGroup, first += laneGroup) {
    alignas(LaneStorage) std::array<Word, laneGroup> values;
    for (int lane = 0; lane < laneGroup; ++lane) values[lane] = valueOf(first + lane);
    copyLanes(static_cast<Word*>(to) + first, values.data(), lanes & firstLanes(laneGroup), sizeof(Word) == 8);
  }
}

}  // namespace

void LocalMemory::load(std::size_t offset, int bytes, LaneMask lanes, void* toRegister) const {
  const std::uint32_t* low = rowOf(offset);
  const std::uint32_t* high = low + warpSize_;
  if (!isAligned(offset, bytes)) {
    const std::size_t width = bytes == 8 ? 8 : 4;
    forEachLane(lanes, [&](int lane) {
      const std::uint64_t bits = read(offset, bytes, lane);
      std::memcpy(static_cast<std::byte*>(toRegister) + lane * width, &bits, width);
    });
  } else if (bytes == wordBytes) {
    copyLanes(toRegister, low, lanes, false);
  } else if (bytes == 8) {
    setLanes<std::uint64_t>(toRegister, lanes, [=](int lane) { return std::uint64_t{high[lane]} << 32 | low[lane]; });
  } else {
    const std::uint32_t mask = bitsInWord(offset, bytes), shift = offset % wordBytes * 8;
    setLanes<std::uint32_t>(toRegister, lanes, [=](int lane) { return (low[lane] & mask) >> shift; });
  }
}

void LocalMemory::store(std::size_t offset, int bytes, LaneMask lanes, const void* fromRegister) const {
  std::uint32_t* low = rowOf(offset);
  const auto* narrow = static_cast<const std::uint32_t*>(fromRegister);
  const auto* wide = static_cast<const std::uint64_t*>(fromRegister);
  if (!isAligned(offset, bytes)) {
    forEachLane(lanes, [&](int lane) { write(offset, bytes, lane, bytes == 8 ? wide[lane] : narrow[lane]); });
  } else if (bytes == wordBytes) {
    copyLanes(low, narrow, lanes, false);
  } else if (bytes == 8) {
    setLanes<std::uint32_t>(low, lanes, [=](int lane) { return wide[lane]; });
    setLanes<std::uint32_t>(low + warpSize_, lanes, [=](int lane) { return wide[lane] >> 32; });
  } else {
    const std::uint32_t mask = bitsInWord(offset, bytes), shift = offset % wordBytes * 8;
    setLanes<std::uint32_t>(low, lanes, [=](int lane) { return (low[lane] & ~mask) | (narrow[lane] << shift & mask); });
  }
}

bool LocalMemory::areAllBitsSet(std::size_t offset, int bytes, LaneMask lanes) const {
  if (!isAligned(offset, bytes)) {
    return areAllBitsSet(offset, 1, lanes) && (bytes == 1 || areAllBitsSet(offset + 1, bytes - 1, lanes));
  }
  if (bytes > wordBytes)
    return areAllBitsSet(offset, wordBytes, lanes) && areAllBitsSet(offset + wordBytes, bytes - wordBytes, lanes);
  const std::uint32_t* row = rowOf(offset);
  std::uint32_t unset = 0;
  forAllLanes(lanes, [&](int lane) { unset |= ~row[lane]; });
  return (unset & bitsInWord(offset, bytes)) == 0;
}

void LocalMemory::setAllBits(std::size_t offset, int bytes, LaneMask lanes) const {
  if (bytes != 8) return store(offset, bytes, lanes, allOnes.data());
  store(offset, wordBytes, lanes, allOnes.data());
  store(offset + wordBytes, wordBytes, lanes, allOnes.data());
}

void LocalMemory::clear(std::size_t offset, std::size_t bytes, LaneMask lanes) const {
  static constexpr PerLane<std::uint32_t> zeros{};
  for (std::size_t word = offset / wordBytes * wordBytes; bytes != 0 && word < offset + bytes; word += wordBytes) {
    copyLanes(rowOf(word), zeros.data(), lanes, false);
  }
}

void LocalMemory::copyFrom(const LocalMemory& source, std::size_t sourceOffset, std::size_t offset, std::size_t bytes,
                           LaneMask lanes) const {
  for (std::size_t done = 0; done < bytes; done += wordBytes) {
    copyLanes(rowOf(offset + done), source.rowOf(sourceOffset + done), lanes, false);
  }
}

}  // namespace gpulab::sim
