// printf in device code.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

void printFromDevice(const Step& step, int lane);

std::string readDeviceString(const Step& step, int lane, Address address, std::size_t mostBytes = SIZE_MAX);

}  // namespace gpulab::sim
