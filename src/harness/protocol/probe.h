// Runs a backend's probe (worker/probe.cu), and reads what it says.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/system/process.h"

namespace gpulab::harness {

using ProbedDevice = std::map<std::string, std::string>;

Finished runProbe(const std::string& program, const Environment& environment = {});

// Programs run on the first device in the list.
std::vector<ProbedDevice> devicesIn(const std::string& probeOutput);

}  // namespace gpulab::harness
