#include "machine/address_pattern.h"

#include <algorithm>

namespace gpulab::sim {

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
