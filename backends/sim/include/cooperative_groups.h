// Cooperative groups, on the simulator's warp intrinsics.
#pragma once

#include "gpulab_sim/language.h"

namespace gpulab_groups {

using Lanes = unsigned long long;

template <class Value>
GPULAB_DEVICE Value shuffle(Lanes lanes, Value value, int source, int width) {
  return __shfl_sync(lanes, value, source, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleUp(Lanes lanes, Value value, int delta, int width) {
  return __shfl_up_sync(lanes, value, delta, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleDown(Lanes lanes, Value value, int delta, int width) {
  return __shfl_down_sync(lanes, value, delta, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleXor(Lanes lanes, Value value, int bits, int width) {
  return __shfl_xor_sync(lanes, value, bits, width);
}
template <class Value>
GPULAB_DEVICE Lanes matchAny(Lanes lanes, Value value) {
  return __match_any_sync(lanes, value);
}
template <class Value>
GPULAB_DEVICE Lanes matchAll(Lanes lanes, Value value, int* allEqual) {
  return __match_all_sync(lanes, value, allEqual);
}
GPULAB_DEVICE int anyLane(Lanes lanes, int vote) { return __any_sync(lanes, vote); }
GPULAB_DEVICE int allLanes(Lanes lanes, int vote) { return __all_sync(lanes, vote); }
GPULAB_DEVICE Lanes ballotOf(Lanes lanes, int vote) { return __ballot_sync(lanes, vote); }
GPULAB_DEVICE Lanes activeLanes() { return __activemask64(); }
GPULAB_DEVICE void syncLanes(Lanes lanes) { __syncwarp(lanes); }
GPULAB_DEVICE void syncGrid() { asm volatile("gpulab.grid.sync;" : : : "memory"); }
// The simulator itself reports a grid barrier in a launch that was not cooperative.
GPULAB_DEVICE bool gridCanSync() { return true; }

}  // namespace gpulab_groups

#include <gpu/plain/cuda/groups.h>
