#include "machine/unset_pattern.h"

namespace gpulab::sim {

std::size_t findUnsetWord(std::span<const std::byte> data, std::size_t offset) {
  constexpr std::size_t pieceBytes = 256;
  for (; offset < data.size(); offset += unsetWordBytes) {
    // The compiler vectorises this loop, which skips the pieces that hold no such word.
    for (unsigned matches = 0; matches == 0 && offset % pieceBytes == 0 && data.size() - offset > pieceBytes;) {
      for (std::size_t at = 0; at < pieceBytes; at += unsetWordBytes)
        matches += holdsUnsetWord(&data[offset + at]) ? 1 : 0;
      if (matches == 0) offset += pieceBytes;
    }
    if (isUnsetWordAt(data, offset)) return offset;
  }
  return data.size();
}

void fillWithUnsetPattern(std::span<std::byte> data, Address address) {
  std::size_t at = 0;
  for (; at < data.size() && (address + at) % unsetWordBytes != 0; ++at) data[at] = unsetByteAt(address + at);
  for (; data.size() - at >= unsetWordBytes; at += unsetWordBytes) std::memcpy(&data[at], &unsetWord, unsetWordBytes);
  for (; at < data.size(); ++at) data[at] = unsetByteAt(address + at);
}

}  // namespace gpulab::sim
