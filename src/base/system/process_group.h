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

// A time limit that is the same on a busy machine: it counts the time that some groups compute or sleep, and not the
// time that they wait for a processor or a disk.
class OwnTimeLimit {
 public:
  OwnTimeLimit(std::vector<pid_t> groups, double seconds) : groups_(std::move(groups)), seconds_(seconds) {}

  // Ask several times a second. Throws if they hardly get to run, which is the machine's fault.
  bool isSpent();

 private:
  std::vector<pid_t> groups_;
  double seconds_;
  std::chrono::steady_clock::time_point lastLook_ = std::chrono::steady_clock::now();
  std::optional<double> processorSeconds_;
  double spent_ = 0, watched_ = 0;
};

}  // namespace gpulab
