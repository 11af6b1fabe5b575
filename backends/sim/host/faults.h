// Catches the program's segmentation faults.
#pragma once

#include "ptx/code/addresses.h"

namespace gpulab::sim {

// Returns whether the access can be tried again. If not, the program crashes as it would have without us.
//
// The fault is the program's own access, made on its own thread. So the handler may lock and allocate, as any function
// called from there could.
using FaultHandler = bool (*)(Address address);

void catchHostFaults(FaultHandler handler);

// Makes every access to these whole pages fault.
void closePages(char* begin, char* end);

}  // namespace gpulab::sim
