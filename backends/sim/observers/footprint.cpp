#include "observers/footprint.h"

#include <algorithm>

namespace gpulab::sim {

void PageBytes::insert(std::size_t first, std::size_t count) {
  for (const std::size_t end = std::min(first + count, watchedPageBytes); first < end;) {
    const std::size_t inWord = std::min(end - first, 64 - first % 64);
    words[first / 64] |= firstLanes(static_cast<int>(inWord)) << first % 64;
    first += inWord;
  }
}

std::size_t PageBytes::firstInCommon(const PageBytes& other) const {
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (const std::uint64_t common = words[word] & other.words[word]) return word * 64 + std::countr_zero(common);
  }
  return watchedPageBytes;
}

void addRange(Footprint& footprint, const Allocation& buffer, Address begin, std::size_t bytes, bool writes) {
  const std::size_t end = begin - buffer.begin + bytes;
  for (std::size_t offset = begin - buffer.begin; offset < end; offset = (offset | (watchedPageBytes - 1)) + 1) {
    const std::size_t page = offset >> watchedPageBits;
    if (footprint.empty() || footprint.back().buffer != buffer.begin || footprint.back().page != page ||
        footprint.back().touches[0].writes != writes) {
      footprint.push_back({buffer.begin, page, {{noSite, writes, Sharing::nobody, {}}}});
    }
    footprint.back().touches[0].bytes.insert(offset % watchedPageBytes, end - offset);
  }
}

}  // namespace gpulab::sim
