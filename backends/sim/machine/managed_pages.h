// Tracks whether each page of a managed buffer is on the host or on the device, in order to count page faults.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

namespace gpulab::sim {

class ManagedPages {
 public:
  static constexpr std::size_t pageBytes = 4096;

  // `coming` means that a prefetch to the device is queued, and the host has not touched the page since.
  enum class Side : std::uint8_t { host, coming, device };

  // Starts the tracking. Before this call, no page faults are counted.
  void startOnHost(std::size_t bytes) { sides.assign((bytes + pageBytes - 1) / pageBytes, Side::host); }
  [[nodiscard]] bool areTracked() const { return !sides.empty(); }

  // Of the pages that these bytes touch, moves those that are on side `from` to side `to`.
  void move(std::size_t offset, std::size_t bytes, Side from, Side to) {
    const std::size_t end = std::min(sides.size(), (offset + bytes + pageBytes - 1) / pageBytes);
    for (std::size_t page = offset / pageBytes; page < end; ++page) {
      if (sides[page] != from) continue;
      sides[page] = to;
      departureCount += from == Side::device ? 1 : 0;
    }
  }

  // How often a page has left the device.
  [[nodiscard]] std::uint64_t departures() const { return departureCount; }

  // A kernel touches the page. Returns whether it had to fetch it. Blocks on several host threads may call at once.
  bool faultOn(std::size_t offset) {
    return std::atomic_ref(sides[offset / pageBytes]).exchange(Side::device) != Side::device;
  }

 private:
  std::vector<Side> sides;
  std::uint64_t departureCount = 0;
};

}  // namespace gpulab::sim
