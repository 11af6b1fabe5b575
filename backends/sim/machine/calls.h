// Calls to device functions, and returns from them.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

// `position` is that of the call. Both add the paths on which the lanes go on.
void callFunction(const Step& step, std::uint32_t position);
void returnFromFunction(const Step& step);

}  // namespace gpulab::sim
