// What the processes of a group are doing, as /proc tells it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace gpulab {

std::vector<pid_t> membersOfGroup(pid_t group);

// Empty if the process has gone.
std::string readProcessFile(pid_t process, const std::string& name);

// A time limit that does not depend on the machine's load. It counts the time that the process groups run or sleep, but
// not the time that they wait for a CPU or a disk.
class OwnTimeLimit {
 public:
  OwnTimeLimit(std::vector<pid_t> groups, double seconds) : groups_(std::move(groups)), seconds_(seconds) {}

  // Call this several times a second. Throws if the machine is so busy that the processes hardly run.
  bool isSpent();

 private:
  std::vector<pid_t> groups_;
  double seconds_;
  std::chrono::steady_clock::time_point lastLook_ = std::chrono::steady_clock::now();
  std::optional<double> processorSeconds_;
  double spent_ = 0, watched_ = 0;
};

}  // namespace gpulab
