// Every access to memory passes through here.
#pragma once

#include "machine/transfers.h"

namespace gpulab::sim {

// A load, a store or an atomic through an address.
void accessMemory(const Step& step);
// The same, but faster for a load.
void loadFromMemory(const Step& step);

// A load or a store at a fixed place in the frame.
void accessFrame(const Step& step);
void clearLocalObject(const Step& step);

}  // namespace gpulab::sim
