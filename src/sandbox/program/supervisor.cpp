#include "sandbox/program/supervisor.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/language/language.h"
#include "base/system/descriptor.h"
#include "base/system/process_group.h"
#include "sandbox/program/inside.h"
#include "sandbox/program/usage.h"

namespace gpulab::sandbox {
namespace fs = std::filesystem;
namespace {

constexpr timespec timeBetweenLooks = {0, 30'000'000};

void closeDescriptorsFrom(int first) {
  std::vector<int> open;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd")) open.push_back(std::stoi(entry.path().filename()));
  for (int descriptor : open) {
    if (descriptor >= first) close(descriptor);
  }
}

void leaveTerminal() {
  Descriptor terminal(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (terminal.isOpen()) ioctl(terminal.get(), TIOCNOTTY);
}

// A limit of 0 does not stop a core dump that is piped to a crash reporter. The special value 1 does.
void forbidCoreDumps() {
  rlimit limit{};
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = limit.rlim_max = std::min<rlim_t>(1, limit.rlim_max);
  setrlimit(RLIMIT_CORE, &limit);
}

// AMD's devices, and on some systems NVIDIA's, are open to a group only.
std::vector<gid_t> groupsOfDevices(const Policy& policy) {
  std::vector<gid_t> groups;
  for (const std::string& device : policy.devices) {
    struct stat status {};
    if (stat(device.c_str(), &status) == 0 && status.st_gid != 0) groups.push_back(status.st_gid);
  }
  return groups;
}

void becomeUser(const Policy& policy) {
  std::vector<gid_t> groups = groupsOfDevices(policy);
  orThrow(setgroups(groups.size(), groups.data()), "setgroups");
  orThrow(setgid(policy.group), "setgid");
  orThrow(setuid(policy.user), "setuid");
}

class Supervisor {
 public:
  explicit Supervisor(const Policy& policy)
      : policy_(policy), log_(open(policy.log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)) {}

  [[noreturn]] void run() {
    try {
      prepare();
      start();
      watch();
      endAsCommandDid();
    } catch (const std::exception& error) {
      stopAll(stop::fault + std::string(error.what()));
    }
  }

 private:
  void prepare() {
    pid_t parent = getppid();
    sigemptyset(&awaited_);
    for (int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&awaited_, signal);
    sigprocmask(SIG_BLOCK, &awaited_, nullptr);
    leaveTerminal();
    forbidCoreDumps();
    umask(S_IWGRP | S_IWOTH);
    if (policy_.user != 0) becomeUser(policy_);
    prctl(PR_SET_DUMPABLE, 0);
    // setuid() cleared this. We use SIGTERM, because after SIGKILL we could not kill the command.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) raise(SIGTERM);
  }

  void start() {
    int ends[2];
    orThrow(pipe2(ends, O_CLOEXEC | O_NONBLOCK), "pipe");
    ending_ = Descriptor(ends[0]);
    child_ = orThrow(fork(), "fork");
    if (child_ == 0) {
      sigprocmask(SIG_UNBLOCK, &awaited_, nullptr);
      dup2(ends[1], endingDescriptor);
      enterSandbox(policy_);
    }
    close(ends[1]);
    closeCommandsDescriptors(policy_);
  }

  void watch() {
    while (waitpid(child_, nullptr, WNOHANG) == 0) {
      int signal = sigtimedwait(&awaited_, nullptr, &timeBetweenLooks);
      if (signal > 0 && signal != SIGCHLD) throw endedFromOutside(signal);
      if (const char* limit = limitExceeded(policy_)) stopAll(limit);
    }
  }

  [[noreturn]] void endAsCommandDid() {
    char line[4096] = {};
    if (read(ending_.get(), line, sizeof line - 1) <= 0)
      throw std::runtime_error(tr("it did not start, or was killed"));
    line[std::strcspn(line, "\n")] = '\0';
    if (std::isdigit(static_cast<unsigned char>(line[0])) == 0) throw std::runtime_error(line);

    int status = std::atoi(line);
    for (pid_t member : membersOfGroup(getpgrp())) {
      if (member != getpid()) kill(member, SIGKILL);
    }
    if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
    int signal = WTERMSIG(status);
    if (signal == SIGXFSZ) stopAll(stop::written);
    if (signal == SIGKILL || signal == SIGTERM) throw endedFromOutside(signal);
    std::signal(signal, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &awaited_, nullptr);
    raise(signal);
    _exit(128 + signal);
  }

  static std::runtime_error endedFromOutside(int signal) {
    return std::runtime_error(tr("it was ended from outside ({}); is the machine short of memory?", strsignal(signal)));
  }

  [[noreturn]] void stopAll(const std::string& reason) {
    dprintf(log_.get(), "%s\n", reason.c_str());
    kill(0, SIGKILL);
    _exit(1);
  }

  const Policy& policy_;
  Descriptor log_, ending_;
  sigset_t awaited_{};
  pid_t child_ = -1;
};

}  // namespace

void supervise(const Policy& policy) {
  setpgid(0, 0);
  closeDescriptorsFrom(policy.keptDescriptors);
  Supervisor(policy).run();
}

}  // namespace gpulab::sandbox
