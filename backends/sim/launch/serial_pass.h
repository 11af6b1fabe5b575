// Runs a grid's blocks in order, on one host thread.
#pragma once

#include "machine/pass.h"

namespace gpulab::sim {

// Runs one block at a time. Only when all that are resident wait for something does it start more, up to as many as
// the GPU would hold.
void runInOrder(Pass& pass);

}  // namespace gpulab::sim
