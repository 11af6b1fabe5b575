// Memory that the host can reach has no shadow. Its unset bytes hold a pattern instead, so any write sets them, also
// one by a library or a system call.
#pragma once

#include <cstring>
#include <span>

#include "ptx/code/addresses.h"
#include "schema/device_session.h"

namespace gpulab::sim {

using report::unsetWord;
constexpr std::size_t unsetWordBytes = sizeof unsetWord;

// Larger data may hold that value by chance. There a word counts as unset only if one next to it is unset too.
constexpr std::size_t mostBytesWithoutChanceMatch = 1 << 18;

constexpr std::byte unsetByteAt(Address address) { return std::byte(unsetWord >> (8 * (address % unsetWordBytes))); }

inline bool holdsUnsetWord(const std::byte* word) { return std::memcmp(word, &unsetWord, unsetWordBytes) == 0; }

// `offset` is a multiple of the word's size.
inline bool isUnsetWordAt(std::span<const std::byte> data, std::size_t offset) {
  const auto matches = [&](std::size_t at) {
    return at < data.size() && data.size() - at >= unsetWordBytes && holdsUnsetWord(&data[at]);
  };
  return matches(offset) && (data.size() <= mostBytesWithoutChanceMatch || matches(offset - unsetWordBytes) ||
                             matches(offset + unsetWordBytes));
}

// The offset of the first unset word from `offset` on, or the size of the data.
std::size_t findUnsetWord(std::span<const std::byte> data, std::size_t offset = 0);

// `address` is where the host will find the first byte.
void fillWithUnsetPattern(std::span<std::byte> data, Address address);

}  // namespace gpulab::sim
