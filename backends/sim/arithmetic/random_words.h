// Philox 4x32-10, which is behind all of the simulator's cuRAND.
#pragma once

#include <Random123/philox.h>

#include <cstdint>

namespace gpulab::sim {

// The four words around this position of a sequence. The word itself is at `position % 4`.
inline philox4x32_ctr_t randomWords(std::uint64_t seed, std::uint64_t sequence, std::uint64_t position) {
  const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  return philox4x32_R(10, {{low(position / 4), low(position / 4 >> 32), low(sequence), low(sequence >> 32)}},
                      {{low(seed), low(seed >> 32)}});
}

}  // namespace gpulab::sim
