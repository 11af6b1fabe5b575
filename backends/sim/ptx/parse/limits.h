// Limits on the PTX that the simulator reads. A program can supply any text as PTX, so it is untrusted input. Each
// limit is far above what a compiler generates. docs/simulator-support.md lists them.
#pragma once

#include <cstdint>

#include "ptx/parse/syntax.h"

namespace gpulab::sim::limit {

constexpr std::uint64_t textBytes = 64 << 20;  // Of one build of one file.
constexpr std::uint64_t operandNesting = 8;
constexpr std::uint64_t scopeNesting = 64;
constexpr std::uint64_t loopNesting = 256;
constexpr std::uint64_t typeNesting = 128;
constexpr std::uint64_t registersOfFunction = 1 << 21;
constexpr std::uint64_t registersOfFile = 1 << 25;
constexpr std::uint64_t frameBytes = 16 << 20;  // All of a function's parameters and local variables.
constexpr std::uint64_t variableBytes = std::uint64_t{1} << 34;
constexpr std::uint64_t alignment = 1 << 16;

// `things` is a translatable plural.
inline void check(std::uint64_t count, std::uint64_t most, const char* things) {
  if (count > most) throw UnsupportedPtx{phrase("PTX with more than {} {}", most, phraseOf(things))};
}

}  // namespace gpulab::sim::limit
