// Calls to device functions, and returns from them.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

constexpr int maxCallDepth = 4096;

// `position` is that of the call. Both add the paths on which the lanes go on.
void callFunction(const Step& step, std::uint32_t position);
void returnFromFunction(const Step& step);

// Between the two frames' local memories, or between any two arrays that are laid out like those.
void copyObjectBytes(const ObjectCopy& copy, void* toLocals, const void* fromLocals);

}  // namespace gpulab::sim
