#include "sandbox/program/inside.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>

#include "base/language/language.h"
#include "base/system/descriptor.h"
#include "sandbox/program/bubblewrap.h"
#include "sandbox/program/landlock.h"
#include "sandbox/program/system_calls.h"

namespace gpulab::sandbox {
namespace {

[[noreturn]] void endWith(const std::string& line) {
  dprintf(endingDescriptor, "%s\n", line.c_str());
  _exit(0);
}

[[noreturn]] void become(const std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  std::ranges::transform(command, arguments.begin(), [](auto& word) { return const_cast<char*>(word.c_str()); });
  execvp(arguments[0], arguments.data());
  endWith(std::system_error(errno, std::generic_category(), command[0]).what());
}

void lowerLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  orThrow(setrlimit(resource, &limit), "setrlimit");
}

// The supervisor enforces the thread limit by polling. This rlimit bounds what a command can start between two polls.
rlim_t mostThreadsOfUser(const Policy& policy) {
  if (policy.user != 0) return 2 * policy.limits.threads;
  // RLIMIT_NPROC counts all of this user's threads. The machine's total is an upper bound for those.
  constexpr rlim_t roomForOtherTasks = 4096;
  std::ifstream load("/proc/loadavg");
  rlim_t existing = 0;
  load.ignore(100, '/') >> existing;
  return existing + policy.limits.threads + roomForOtherTasks;
}

void limitResources(const Policy& policy) {
  constexpr rlim_t mostDescriptors = 1024;
  lowerLimit(RLIMIT_NPROC, mostThreadsOfUser(policy));
  lowerLimit(RLIMIT_FSIZE, policy.limits.writtenBytes);
  lowerLimit(RLIMIT_NOFILE, mostDescriptors);
  // When memory runs out the kernel should end the command, and not the grader.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

// This matters if we are root and could not switch to another user.
void dropCapabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3]{};
  orThrow(syscall(SYS_capset, &header, none), "capset");
  orThrow(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
}

// Without Landlock, only permissions hide a file.
// Search permission on a folder is enough to open files with known names.
void requireHidden(const Policy& policy) {
  for (const std::string& path : policy.hidden) {
    Descriptor opened(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    bool canEnter = policy.mode == "user" && access((path + "/.").c_str(), X_OK) == 0;
    if (opened.isOpen() || canEnter) endWith(tr("a submission could read {}; close it with `chmod o-rwx`", path));
  }
}

void confine(const Policy& policy) {
  orThrow(chdir(policy.writable.c_str()), policy.writable.c_str());
  limitResources(policy);
  if (policy.mode == "none") return;
  dropCapabilities();
  if (policy.mode == "landlock") applyLandlock(policy);
  if (policy.mode != "bubblewrap") requireHidden(policy);
  restrictSystemCalls();
}

void replaceEnvironment(const std::vector<std::string>& variables) {
  std::map<std::string, std::string> values;
  for (const std::string& variable : variables) {
    size_t equals = variable.find('=');
    const char* value = equals == std::string::npos ? std::getenv(variable.c_str()) : &variable[equals + 1];
    if (value != nullptr) values[variable.substr(0, equals)] = value;
  }
  clearenv();
  for (const auto& [name, value] : values) setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace

void closeCommandsDescriptors(const Policy& policy) {
  for (int descriptor = STDERR_FILENO + 1; descriptor < policy.keptDescriptors; ++descriptor) close(descriptor);
}

void enterSandbox(const Policy& policy) {
  if (policy.mode != "bubblewrap") runInside(policy);
  std::vector<std::string> command = bubblewrapCommand(policy);
  command.insert(command.end(), {policy.program, insideFlag});
  for (const std::string& word : toArguments(policy)) command.push_back(word);
  become(command);
}

void runInside(const Policy& policy) {
  prctl(PR_SET_DUMPABLE, 0);  // This process is not confined, so the command must not reach its memory.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  fcntl(endingDescriptor, F_SETFD, FD_CLOEXEC);
  try {
    pid_t command = orThrow(fork(), "fork");
    if (command == 0) {
      prctl(PR_SET_DUMPABLE, 1);
      confine(policy);
      replaceEnvironment(policy.environment);
      become(policy.command);
    }
    closeCommandsDescriptors(policy);
    int status = 0;
    while (orThrow(wait(&status), "wait") != command) continue;
    endWith(std::to_string(status));
  } catch (const std::exception& error) {
    endWith(error.what());
  }
}

}  // namespace gpulab::sandbox
