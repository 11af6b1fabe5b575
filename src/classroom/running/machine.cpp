#include "classroom/running/machine.h"

#include "base/system/installation.h"
#include "course/toolchain/target.h"

namespace gpulab::classroom {

std::string describeMachine(const std::string& backend) {
  const course::Target target = course::chooseTarget({.backend = backend});
  // The simulated device is already part of the task.
  const std::string gpu = target.isSimulator() ? "" : target.deviceName + '\n';
  return gpu + runProcess({.command = {backendFolder(backend) / "compile", "version"}}).output;
}

}  // namespace gpulab::classroom
