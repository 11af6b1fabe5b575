// Drop-in for CUDA programs. HIP's groups lack much of CUDA's, and what they lack differs between versions. So a
// program that includes this header gets gpulab's own groups, which need HIP's only for the grid's barrier.
#pragma once

#include <gpu/cooperative_groups.h>

#include "cuda_runtime.h"

#define GPULAB_DEVICE __device__ __forceinline__

namespace gpulab_groups {

template <class Value>
GPULAB_DEVICE Value shuffle(gpuLaneMask lanes, Value value, int source, int width) {
  return gpuShflSync(lanes, value, source, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleUp(gpuLaneMask lanes, Value value, int delta, int width) {
  return gpuShflUpSync(lanes, value, delta, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleDown(gpuLaneMask lanes, Value value, int delta, int width) {
  return gpuShflDownSync(lanes, value, delta, width);
}
template <class Value>
GPULAB_DEVICE Value shuffleXor(gpuLaneMask lanes, Value value, int bits, int width) {
  return gpuShflXorSync(lanes, value, bits, width);
}
using gpu::plain::matchAll;
using gpu::plain::matchAny;
GPULAB_DEVICE int anyLane(gpuLaneMask lanes, int vote) { return gpuAnySync(lanes, vote != 0); }
GPULAB_DEVICE int allLanes(gpuLaneMask lanes, int vote) { return gpuAllSync(lanes, vote != 0); }
GPULAB_DEVICE gpuLaneMask ballotOf(gpuLaneMask lanes, int vote) { return gpuBallotSync(lanes, vote != 0); }
GPULAB_DEVICE gpuLaneMask activeLanes() { return gpuActiveMask(); }
GPULAB_DEVICE void syncLanes(gpuLaneMask lanes) { gpuSyncWarp(lanes); }
GPULAB_DEVICE void syncGrid() { cooperative_groups::this_grid().sync(); }
GPULAB_DEVICE bool gridCanSync() { return cooperative_groups::this_grid().is_valid(); }

}  // namespace gpulab_groups

#define cooperative_groups gpulab_cooperative_groups
#include <gpu/plain/cuda/groups.h>
