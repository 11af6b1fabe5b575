// The bytes that a piece of queued work touched, for finding races between streams and with the host.
#pragma once

#include <tuple>
#include <vector>

#include "machine/buffer.h"
#include "machine/lanes.h"

namespace gpulab::sim {

// A set of the bytes of a page. Most sets are one range, and those need no bitmap.
class PageBytes {
 public:
  void insert(std::size_t first, std::size_t count);
  // The first byte that both sets hold, or watchedPageBytes.
  [[nodiscard]] std::size_t firstInCommon(const PageBytes& other) const;
  bool operator==(const PageBytes&) const = default;

 private:
  static constexpr std::size_t wordCount = watchedPageBytes / 64;

  [[nodiscard]] std::uint64_t word(std::size_t number) const;

  std::uint16_t begin = 0, end = 0;  // Of the smallest range that holds the set.
  std::vector<std::uint64_t> words;  // Empty if the set is that whole range.
};

// Who may access the same bytes at the same time without a race.
enum class Sharing : std::uint8_t { nobody, otherKernels, hostToo };

struct Touch {
  SiteId site = noSite;  // None for a copy, or for the host.
  bool writes = false;
  Sharing sharing = Sharing::nobody;
  PageBytes bytes;

  [[nodiscard]] auto kind() const { return std::tuple(site, writes, sharing); }
};

struct TouchedPage {
  Address buffer = 0;
  std::size_t page = 0;
  std::vector<Touch> touches;
};

using Footprint = std::vector<TouchedPage>;

void addRange(Footprint& footprint, const Allocation& buffer, Address begin, std::size_t bytes, bool writes);

}  // namespace gpulab::sim
