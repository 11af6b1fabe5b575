#include "machine/address_pattern.h"

#include <algorithm>

#include "arithmetic/wide_vectors.h"

namespace gpulab::sim {

namespace {

// The operands are the result, the addresses of a whole group of lanes, and their distances.
void findDifferences(void* const* operands, std::uint32_t /*variant*/) {
  const auto *addresses = static_cast<const Address*>(operands[1]),
             *distances = static_cast<const Address*>(operands[2]);
  std::uint64_t differences = 0;
#pragma GCC unroll 16
  for (int lane = 0; lane < laneGroup; ++lane) differences |= (addresses[lane] - distances[lane]) ^ addresses[0];
  *static_cast<std::uint64_t*>(operands[0]) = differences;
}

const LaneFunction findDifferencesQuickly = fastest<findDifferences>();

}  // namespace

bool AddressPattern::matches(const Address* addresses) const {
  std::uint64_t differences = 0;
  if (lanes == firstLanes(laneGroup)) {
    const std::array<void*, 3> operands{&differences, const_cast<Address*>(addresses),
                                        const_cast<std::int64_t*>(distances.data())};
    findDifferencesQuickly(operands.data(), 0);
    return differences == 0;
  }
  const Address origin = addresses[firstLane(lanes)];
  forAllLanes(lanes, [&](int lane) { differences |= (addresses[lane] - distances[lane]) ^ origin; });
  return differences == 0;
}

[[gnu::noinline]] void AddressPattern::describe(const Address* addresses, LaneMask someLanes) {
  const int first = firstLane(someLanes), last = lastLane(someLanes);
  const Address origin = addresses[first], step = addresses[std::min(first + 1, last)] - origin;
  std::int64_t lowest = 0, highest = 0;
  std::uint64_t bits = 0, irregularities = 0;
  forEachLane(someLanes, [&](int lane) {
    const auto distance = static_cast<std::int64_t>(addresses[lane] - origin);
    distances[lane] = distance;
    shortDistances[lane] = distance;
    lowest = std::min(lowest, distance);
    highest = std::max(highest, distance);
    bits |= distance;
    irregularities |= distance ^ step * (lane - first);
  });
  lanes = someLanes;
  least = lowest;
  most = highest;
  lowBits = bits;
  const bool isRegular = first != last && irregularities == 0 && lanes == (firstLanes(last + 1) & ~firstLanes(first));
  stride = isRegular ? std::optional<std::int64_t>(step) : std::nullopt;
}

}  // namespace gpulab::sim
