// CUDA's matches and reductions in a warp, made from shuffles and votes, for a device that has no such instructions.
// Every lane in the mask must call them.
#pragma once

#include <gpu/warp.h>

namespace gpu::plain {

// Values match if their bits do, so a NaN matches itself.
template <typename T>
__device__ __forceinline__ auto bitsToMatch(T value) {
  static_assert(sizeof value <= 8, "only values of up to 8 bytes can be matched");
  std::conditional_t<sizeof value <= 4, unsigned, unsigned long long> bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

// The lanes of the mask that have this lane's value.
template <typename T>
__device__ __forceinline__ gpuLaneMask matchAny(gpuLaneMask mask, T value) {
  auto bits = bitsToMatch(value);
  gpuLaneMask peers = 0;
  for (gpuLaneMask unmatched = gpuBallotSync(mask, true); unmatched != 0;) {
    bool isEqual = bits == gpuShflSync(mask, bits, gpuFirstLane(unmatched));
    gpuLaneMask equal = gpuBallotSync(mask, isEqual);
    if (isEqual) peers = equal;
    unmatched &= ~equal;
  }
  return peers;
}

// The lanes of the mask if they all have the same value, and otherwise 0.
template <typename T>
__device__ __forceinline__ gpuLaneMask matchAll(gpuLaneMask mask, T value, int* allEqual) {
  auto bits = bitsToMatch(value);
  gpuLaneMask members = gpuBallotSync(mask, true);
  *allEqual = gpuAllSync(mask, bits == gpuShflSync(mask, bits, gpuFirstLane(members)));
  return *allEqual ? members : 0;
}

template <typename T, typename Combine>
__device__ __forceinline__ T reduceLanes(gpuLaneMask mask, T value, Combine combine) {
  gpuLaneMask members = gpuBallotSync(mask, true);
  if (gpuCountLanes(members) == gpuWarpSize()) {
    for (int bits = gpuWarpSize() / 2; bits > 0; bits /= 2) value = combine(value, gpuShflXorSync(mask, value, bits));
    return value;
  }
  // A butterfly would read lanes that are not in the mask.
  T total = gpuShflSync(mask, value, gpuFirstLane(members));
  while ((members &= members - 1) != 0) total = combine(total, gpuShflSync(mask, value, gpuFirstLane(members)));
  return total;
}

}  // namespace gpu::plain
