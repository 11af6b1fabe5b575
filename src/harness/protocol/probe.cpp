#include "harness/protocol/probe.h"

#include <sstream>

namespace gpulab::harness {

Finished runProbe(const std::string& program, const Environment& environment) {
  constexpr double probeSeconds = 60;
  return runProcess({.command = {program}, .environment = environment}, secondsFromNow(probeSeconds));
}

std::vector<ProbedDevice> devicesIn(const std::string& probeOutput) {
  std::vector<ProbedDevice> devices;
  std::istringstream lines(probeOutput);
  for (std::string line; std::getline(lines, line);) {
    size_t equals = line.find('=');
    if (line.starts_with("name=")) devices.emplace_back();
    if (!devices.empty()) devices.back().emplace(line.substr(0, equals), line.substr(equals + 1));
  }
  return devices;
}

}  // namespace gpulab::harness
