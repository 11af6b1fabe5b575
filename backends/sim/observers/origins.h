// Where undefined values came from. A byte of memory and a register each carry one byte that says so.
#pragma once

#include <mutex>

#include "observers/finding.h"

namespace gpulab::sim {

using OriginId = std::uint8_t;

// Any other state of a byte of memory is the origin of the undefined value that was stored there.
constexpr std::uint8_t neverWritten = 0;
constexpr std::uint8_t defined = 0xff;
// Set in an origin once the value has been through arithmetic, and so is no longer just a copy of padding.
constexpr OriginId computedFlag = 0x80;

// An origin is the finding that will be reported if its value is used.
class Origins {
 public:
  // A site has one origin. Its description is that from the latest pass, and there from the lowest block.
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
