// What device code asks of its surroundings: printing, the heap, textures, and stopping.
#pragma once

#include "machine/block.h"

namespace gpulab::sim {

void runService(const Step& step);

}  // namespace gpulab::sim
