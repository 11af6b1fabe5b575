// Warps of 32 or 64 lanes. Each backend gives gpuLaneMask, gpuWarpSize, gpuLaneId and the primitives used here.
// Every lane of the warp must reach a function that takes no mask. The ...Sync forms are for some lanes only: every
// lane in the mask must reach them, with that same mask.
#pragma once

#include <gpu/runtime.h>
// The backend's primitives need the runtime first.
#include <gpu/backend/warp.h>

#include <type_traits>

// The warp size is known only when a kernel runs. Size arrays by these bounds.
inline constexpr int gpuMinWarpSize = 32;
inline constexpr int gpuMaxWarpSize = 64;

// Every bit is set, whatever the warp size.
inline constexpr gpuLaneMask gpuFullMask = ~gpuLaneMask{0};

namespace gpu::detail {

// The vendors agree only on shuffling 4- and 8-byte numbers. Anything else travels as 4-byte words.
template <gpu::backend::Shuffle kind, typename T>
__device__ __forceinline__ T shuffle(gpuLaneMask mask, T value, int lane, int width) {
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= sizeof(int)) {
    return backend::shuffle<kind>(mask, value, lane, width);
  } else {
    int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};
    memcpy(words, &value, sizeof value);
    for (int& word : words) word = backend::shuffle<kind>(mask, word, lane, width);
    memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
  }
}

}  // namespace gpu::detail

// The value of lane `lane`. With a width, each group of that many lanes acts as a warp of its own.
template <typename T>
__device__ __forceinline__ T gpuShflSync(gpuLaneMask mask, T value, int lane, int width = gpuWarpSize()) {
  return gpu::detail::shuffle<gpu::backend::Shuffle::index>(mask, value, lane, width);
}
template <typename T>
__device__ __forceinline__ T gpuShfl(T value, int lane, int width = gpuWarpSize()) {
  return gpuShflSync(gpuFullMask, value, lane, width);
}

// The value of the lane `delta` below, or this lane's own where there is none.
template <typename T>
__device__ __forceinline__ T gpuShflUpSync(gpuLaneMask mask, T value, int delta, int width = gpuWarpSize()) {
  return gpu::detail::shuffle<gpu::backend::Shuffle::up>(mask, value, delta, width);
}
template <typename T>
__device__ __forceinline__ T gpuShflUp(T value, int delta, int width = gpuWarpSize()) {
  return gpuShflUpSync(gpuFullMask, value, delta, width);
}

// The value of the lane `delta` above, or this lane's own where there is none.
template <typename T>
__device__ __forceinline__ T gpuShflDownSync(gpuLaneMask mask, T value, int delta, int width = gpuWarpSize()) {
  return gpu::detail::shuffle<gpu::backend::Shuffle::down>(mask, value, delta, width);
}
template <typename T>
__device__ __forceinline__ T gpuShflDown(T value, int delta, int width = gpuWarpSize()) {
  return gpuShflDownSync(gpuFullMask, value, delta, width);
}

// The value of lane gpuLaneId() ^ bits.
template <typename T>
__device__ __forceinline__ T gpuShflXorSync(gpuLaneMask mask, T value, int bits, int width = gpuWarpSize()) {
  return gpu::detail::shuffle<gpu::backend::Shuffle::butterfly>(mask, value, bits, width);
}
template <typename T>
__device__ __forceinline__ T gpuShflXor(T value, int bits, int width = gpuWarpSize()) {
  return gpuShflXorSync(gpuFullMask, value, bits, width);
}

// The lanes whose vote is true; whether any is; whether all are.
__device__ __forceinline__ gpuLaneMask gpuBallotSync(gpuLaneMask mask, bool vote) {
  return gpu::backend::ballot(mask, vote);
}
__device__ __forceinline__ bool gpuAnySync(gpuLaneMask mask, bool vote) { return gpu::backend::any(mask, vote); }
__device__ __forceinline__ bool gpuAllSync(gpuLaneMask mask, bool vote) { return gpu::backend::all(mask, vote); }
__device__ __forceinline__ gpuLaneMask gpuBallot(bool vote) { return gpuBallotSync(gpuFullMask, vote); }
__device__ __forceinline__ bool gpuAny(bool vote) { return gpuAnySync(gpuFullMask, vote); }
__device__ __forceinline__ bool gpuAll(bool vote) { return gpuAllSync(gpuFullMask, vote); }

// A barrier for the lanes in the mask, which also orders their memory accesses.
__device__ __forceinline__ void gpuSyncWarp(gpuLaneMask mask = gpuFullMask) { gpu::backend::syncWarp(mask); }

// The lanes that happen to be running this line together.
__device__ __forceinline__ gpuLaneMask gpuActiveMask() { return gpu::backend::activeMask(); }

// The lanes below this one.
__device__ __forceinline__ gpuLaneMask gpuLanesBelow() { return (gpuLaneMask{1} << gpuLaneId()) - 1; }

__device__ __forceinline__ int gpuCountLanes(gpuLaneMask mask) {
  return sizeof mask == sizeof(unsigned) ? __popc(static_cast<unsigned>(mask)) : __popcll(mask);
}

// The lowest lane in the mask, or -1 if it is empty.
__device__ __forceinline__ int gpuFirstLane(gpuLaneMask mask) {
  int position = sizeof mask == sizeof(int) ? __ffs(static_cast<int>(mask)) : __ffsll(static_cast<long long>(mask));
  return position - 1;
}
