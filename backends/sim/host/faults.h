// Catches the program's segmentation faults.
#pragma once

#include "ptx/code/addresses.h"

namespace gpulab::sim {

// The handler returns whether the access can be retried. If not, the program crashes as it would without the simulator.
//
// The signal is synchronous: it comes from the program's own access, on the same thread. So the handler may lock and
// allocate, like any function that is called from that place.
using FaultHandler = bool (*)(Address address);

void catchHostFaults(FaultHandler handler);

// Makes every access to these whole pages fault.
void closePages(char* begin, char* end);

}  // namespace gpulab::sim
