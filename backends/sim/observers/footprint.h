// The bytes that a piece of queued work touched, for finding races between streams and with the host.
#pragma once

#include <tuple>
#include <vector>

#include "machine/buffer.h"
#include "machine/lanes.h"

namespace gpulab::sim {

class PageBytes {
 public:
  void insert(std::size_t first, std::size_t count);
  // The first byte that both sets hold, or watchedPageBytes.
  [[nodiscard]] std::size_t firstInCommon(const PageBytes& other) const;
  [[nodiscard]] bool contains(std::size_t byte) const { return hasLane(words[byte / 64], static_cast<int>(byte % 64)); }
  bool operator==(const PageBytes&) const = default;

 private:
  std::array<std::uint64_t, watchedPageBytes / 64> words{};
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
