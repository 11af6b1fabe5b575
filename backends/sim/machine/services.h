// The instructions that need the runtime: printf, malloc and free, texture reads, assertions and traps.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

void runService(const Step& step);

}  // namespace gpulab::sim
