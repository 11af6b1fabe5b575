// A set-associative cache of lines with sectors, which evicts the line that was used longest ago.
#pragma once

#include <algorithm>

#include "observers/trace.h"

namespace gpulab::sim {

template <class Contents>
class LineCache {
 public:
  LineCache(double lines, double ways)
      : ways_(std::max<std::size_t>(1, static_cast<std::size_t>(std::min(ways, lines)))),
        sets_(std::max<std::size_t>(1, static_cast<std::size_t>(lines) / ways_)),
        entries_(sets_ * ways_) {}

  // The line's contents, which are empty if it was not there. `evict` is then given those that it replaces.
  template <class Evict>
  Contents& use(LineId line, Evict evict) {
    const std::span set = std::span(entries_).subspan(scramble(line) % sets_ * ways_, ways_);
    auto entry = std::ranges::find(set, line, &Entry::line);
    if (entry == set.end()) {
      entry = std::ranges::min_element(set, {}, &Entry::lastUse);
      evict(entry->contents);
      *entry = {line, 0, {}};
    }
    entry->lastUse = ++uses_;
    return entry->contents;
  }

  void clear() { std::ranges::fill(entries_, Entry()); }

 private:
  struct Entry {
    LineId line = UINT64_MAX;
    std::uint64_t lastUse = 0;
    Contents contents{};
  };

  std::size_t ways_;
  std::size_t sets_;
  std::vector<Entry> entries_;
  std::uint64_t uses_ = 0;
};

}  // namespace gpulab::sim
