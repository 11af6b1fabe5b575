// Catches the program's crashes.
#pragma once

#include "device/operations.h"

namespace gpulab::sim {

// Returns false if the program is to crash. Otherwise the access is tried again.
//
// The signal is synchronous: it comes from the program's own code, on the same thread. So the handler may lock and
// allocate, like any function that is called from that place.
using FaultHandler = bool (*)(operation::HostFault::Cause cause, Address address);

void catchHostFaults(FaultHandler handler);

// Makes every access to these whole pages fault.
void closePages(char* begin, char* end);

}  // namespace gpulab::sim
