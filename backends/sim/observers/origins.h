// Origin tracking for undefined values. The shadow of each byte of memory, and of each register, holds a one-byte id of
// the place where its undefined value came from.
#pragma once

#include <mutex>

#include "observers/finding.h"

namespace gpulab::sim {

using OriginId = std::uint8_t;

// This bit is set in an origin once arithmetic has used the value. Such a value cannot be just copied struct padding.
constexpr OriginId computedFlag = 0x80;

// An origin is the finding that will be reported if its value is used.
class Origins {
 public:
  // There is one origin for each site and kind. It keeps the description from the lowest block of the latest pass.
  OriginId add(Finding finding, std::uint64_t pass, std::uint64_t block);
  [[nodiscard]] Finding describe(OriginId origin);

 private:
  struct Entry {
    Finding finding;
    std::uint64_t pass = 0;
    std::uint64_t block = 0;
  };
  std::mutex mutex;
  std::vector<Entry> entries;
};

}  // namespace gpulab::sim
