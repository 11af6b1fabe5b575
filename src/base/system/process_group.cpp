#include "base/system/process_group.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "base/language/language.h"
#include "base/system/descriptor.h"

namespace gpulab {
namespace {

std::vector<pid_t> numberedEntries(const std::string& folder) {
  std::vector<pid_t> numbers;
  DIR* entries = opendir(folder.c_str());
  if (entries == nullptr) return numbers;
  while (const dirent* entry = readdir(entries)) {
    if (pid_t number = std::atoi(entry->d_name); number > 0) numbers.push_back(number);
  }
  closedir(entries);
  return numbers;
}

// The fields of "pid (name) state ...", from the state on. The name may hold anything.
std::istringstream fieldsOfStat(const std::string& text) {
  return std::istringstream(text.substr(text.rfind(')') + 1));
}

// Includes the CPU time of the children that it has reaped.
double processorSecondsOf(pid_t process) {
  constexpr int fieldsBeforeTimes = 11;
  std::istringstream fields = fieldsOfStat(readProcessFile(process, "stat"));
  std::string skipped;
  for (int i = 0; i < fieldsBeforeTimes; ++i) fields >> skipped;
  double user = 0, system = 0, childrenUser = 0, childrenSystem = 0;
  fields >> user >> system >> childrenUser >> childrenSystem;
  return (user + system + childrenUser + childrenSystem) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

bool wantsToRun(pid_t process) {
  return std::ranges::any_of(numberedEntries(fmt::format("/proc/{}/task", process)), [&](pid_t thread) {
    char state = 0;
    fieldsOfStat(readProcessFile(process, fmt::format("task/{}/stat", thread))) >> state;
    return state == 'R' || state == 'D';
  });
}

}  // namespace

std::vector<pid_t> membersOfGroup(pid_t group) {
  std::vector<pid_t> processes = numberedEntries("/proc");
  std::erase_if(processes, [&](pid_t process) { return getpgid(process) != group; });
  return processes;
}

std::string readProcessFile(pid_t process, const std::string& name) {
  Descriptor file(open(fmt::format("/proc/{}/{}", process, name).c_str(), O_RDONLY | O_CLOEXEC));
  char buffer[8192];
  return {buffer, static_cast<size_t>(std::max<ssize_t>(0, read(file.get(), buffer, sizeof buffer)))};
}

bool OwnTimeLimit::isSpent() {
  constexpr double secondsBetweenLooks = 0.1;
  constexpr double longestGap = 1;  // A longer gap means that we or the machine were suspended.
  constexpr double slowestPace = 20, graceSeconds = 120;

  auto now = std::chrono::steady_clock::now();
  double gap = std::min(std::chrono::duration<double>(now - lastLook_).count(), longestGap);
  if (gap < secondsBetweenLooks) return spent_ >= seconds_;
  lastLook_ = now;

  std::vector<pid_t> members;
  for (pid_t group : groups_) std::ranges::copy(membersOfGroup(group), std::back_inserter(members));
  double total = 0;
  for (pid_t member : members) total += processorSecondsOf(member);
  // A process that ends between two readings is missed by one of them, so the total can dip.
  double before = processorSeconds_.value_or(total);
  processorSeconds_ = std::max(before, total);
  double computed = *processorSeconds_ - before;
  spent_ += std::ranges::any_of(members, wantsToRun) ? computed : std::max(computed, gap);

  watched_ += gap;
  if (watched_ > seconds_ * slowestPace + graceSeconds) {
    throw std::runtime_error(tr("the machine is so busy that the program hardly ran"));
  }
  return spent_ >= seconds_;
}

}  // namespace gpulab
