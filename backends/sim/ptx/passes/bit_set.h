// A set of small numbers, for data-flow analysis.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace gpulab::sim {

class BitSet {
 public:
  explicit BitSet(std::size_t size, bool full = false) : words((size + 63) / 64, full ? ~0ULL : 0) {}

  [[nodiscard]] bool contains(std::size_t number) const { return (words[number / 64] >> (number % 64) & 1) != 0; }
  void insert(std::size_t number) { words[number / 64] |= 1ULL << (number % 64); }
  void erase(std::size_t number) { words[number / 64] &= ~(1ULL << (number % 64)); }

  [[nodiscard]] int size() const {
    int count = 0;
    for (const std::uint64_t word : words) count += std::popcount(word);
    return count;
  }

  // Returns whether this set grew.
  bool insertAll(const BitSet& other) {
    std::uint64_t added = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
      added |= other.words[at] & ~words[at];
      words[at] |= other.words[at];
    }
    return added != 0;
  }

 private:
  std::vector<std::uint64_t> words;
};

}  // namespace gpulab::sim
