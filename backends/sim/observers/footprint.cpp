#include "observers/footprint.h"

#include <algorithm>

namespace gpulab::sim {

namespace {

// The bits of one word of a bitmap that stand for the bytes in [begin, end).
std::uint64_t bitsOfRange(std::size_t word, std::size_t begin, std::size_t end) {
  const auto bitsBelow = [&](std::size_t byte) {
    return firstLanes(static_cast<int>(byte - std::min(byte, 64 * word)));
  };
  return bitsBelow(end) & ~bitsBelow(begin);
}

}  // namespace

std::uint64_t PageBytes::word(std::size_t number) const {
  return words.empty() ? bitsOfRange(number, begin, end) : words[number];
}

void PageBytes::insert(std::size_t first, std::size_t count) {
  const std::size_t last = std::min(first + count, watchedPageBytes);
  if (begin == end) begin = end = first;
  if (words.empty() && (first > end || last < begin)) {
    for (std::size_t number = 0; number < wordCount; ++number) words.push_back(bitsOfRange(number, begin, end));
  }
  begin = std::min<std::size_t>(begin, first);
  end = std::max<std::size_t>(end, last);
  if (words.empty()) return;
  bool hasFilledAWord = false;
  for (std::size_t number = first / 64; 64 * number < last; ++number)
    hasFilledAWord |= (words[number] |= bitsOfRange(number, first, last)) == ~std::uint64_t{0};
  if (hasFilledAWord && std::ranges::all_of(words, [](std::uint64_t bits) { return ~bits == 0; }))
    words = std::vector<std::uint64_t>();
}

std::size_t PageBytes::firstInCommon(const PageBytes& other) const {
  for (std::size_t number = std::max(begin, other.begin) / 64; 64 * number < std::min(end, other.end); ++number) {
    if (const std::uint64_t common = word(number) & other.word(number)) return number * 64 + std::countr_zero(common);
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
