#include "report/facts/padding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace gpulab::report {
namespace {

constexpr std::int64_t bytesInBanks = bankCount * bankWordBytes;

std::vector<std::int64_t> activeAddresses(const Access& access) {
  std::vector<std::int64_t> addresses;
  for (const std::optional<std::uint64_t>& address : access.addresses) {
    if (address) addresses.push_back(static_cast<std::int64_t>(*address));
  }
  return addresses;
}

// The lanes of a warp step through an array in at most two directions, and the longer step is from row to row.
std::int64_t rowBytesOf(const Access& access) {
  const std::vector<std::int64_t> addresses = activeAddresses(access);
  if (addresses.size() < 2) return 0;
  const std::int64_t step = addresses[1] - addresses[0];
  std::size_t turn = 2;
  while (turn < addresses.size() && addresses[turn] - addresses[turn - 1] == step) ++turn;
  return std::max(std::abs(step), turn < addresses.size() ? std::abs(addresses[turn] - addresses[0]) : 0);
}

// Shared memory serves as many lanes together as fill its banks.
std::size_t wavefrontsAfter(const Access& access, std::int64_t rowBytes, std::int64_t change) {
  const std::vector<std::int64_t> addresses = activeAddresses(access);
  const std::int64_t first = std::ranges::min(addresses);
  const std::size_t together = bytesInBanks / std::clamp<std::uint64_t>(access.bytes, bankWordBytes, bytesInBanks);
  std::size_t wavefronts = 0;
  for (std::size_t start = 0; start < addresses.size(); start += together) {
    std::array<std::set<std::uint64_t>, bankCount> wordsInBank;
    for (std::size_t lane = start; lane < std::min(start + together, addresses.size()); ++lane) {
      const auto word =
          static_cast<std::uint64_t>(addresses[lane] + (addresses[lane] - first) / rowBytes * change) / bankWordBytes;
      wordsInBank[word % bankCount].insert(word);
    }
    wavefronts += std::ranges::max(wordsInBank, {}, &std::set<std::uint64_t>::size).size();
  }
  return wavefronts;
}

}  // namespace

std::optional<std::int64_t> bestChangeOfRows(const KernelProfile& kernel, const LineProfile& line) {
  if (!line.worstAccess || !line.worstAccess->shared) return std::nullopt;
  constexpr std::int64_t shortestRow = 8 * bankWordBytes;
  const std::int64_t rowBytes = rowBytesOf(*line.worstAccess);
  if (rowBytes < shortestRow) return std::nullopt;

  std::int64_t alignment = bankWordBytes;
  std::vector<std::pair<const Access*, std::uint64_t>> inSameRows;  // Each has the number of its line's requests.
  for (const LineProfile& other : kernel.lines) {
    if (!other.worstAccess || !other.worstAccess->shared) continue;
    const std::uint64_t requests = std::max<std::uint64_t>(other.counters.sharedRequests(), 1);
    alignment = std::max(alignment, static_cast<std::int64_t>(other.worstAccess->bytes));
    // A line may have a wide load besides the access that it shows.
    if (other.counters.sharedLoadBytes > requests * kernel.warpSize * other.worstAccess->bytes)
      alignment = 4 * bankWordBytes;
    if (rowBytesOf(*other.worstAccess) == rowBytes) inSameRows.emplace_back(&*other.worstAccess, requests);
  }
  const auto costOf = [&](std::int64_t change) {
    std::uint64_t wavefronts = 0;
    for (const auto& [access, requests] : inSameRows)
      wavefronts += requests * wavefrontsAfter(*access, rowBytes, change);
    return wavefronts;
  };

  std::vector<std::int64_t> changes = {0};
  // A row that is a little longer than a power of two has been padded, and only that padding can go.
  const auto padding = rowBytes - static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(rowBytes)));
  if (padding <= 2 * static_cast<std::int64_t>(bankWordBytes)) changes.push_back(-padding);
  for (std::int64_t change = bankWordBytes; change < bytesInBanks; change += bankWordBytes) {
    if ((rowBytes + change) % alignment == 0) changes.push_back(change);
  }
  const std::int64_t best = std::ranges::min(changes, {}, costOf);
  constexpr double worthwhile = 0.8;
  return static_cast<double>(costOf(best)) < worthwhile * static_cast<double>(costOf(0)) ? std::optional(best)
                                                                                         : std::nullopt;
}

}  // namespace gpulab::report
