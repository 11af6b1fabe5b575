// Catches the program's crashes.
#pragma once

#include "device/operations.h"

namespace gpulab::sim {

// Returns false if the program is to crash. Otherwise the access is tried again.
using FaultHandler = bool (*)(operation::HostFault::Cause cause, Address address);

void catchHostFaults(FaultHandler handler);

void closePages(char* begin, char* end);

}  // namespace gpulab::sim
