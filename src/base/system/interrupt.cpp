#include "base/system/interrupt.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace gpulab {
namespace {

volatile std::sig_atomic_t notedSignal = 0;

std::vector<pid_t> children() {
  std::vector<pid_t> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    // "pid (name) state parent ...", where the name may hold anything.
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status, '\0');
    size_t nameEnd = status.rfind(')');
    if (nameEnd == std::string::npos) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(status.substr(nameEnd + 1)) >> state >> parent;
    if (parent == getpid()) found.push_back(std::stoi(status));
  }
  return found;
}

bool hasChildren() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

void catchInterrupts() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_handler = [](int number) { notedSignal = number; };
    sigaction(signal, &action, nullptr);
  }
}

void throwIfInterrupted() {
  if (notedSignal == 0) return;
  endDescendants();
  throw Interrupted{notedSignal};
}

void endDescendants() {
  // We are a subreaper: when a child dies, its children become ours. So repeat until none are left.
  while (hasChildren()) {
    std::vector<pid_t> living = children();
    if (living.empty()) return;
    for (pid_t child : living) kill(child, SIGKILL);
    for (pid_t child : living) waitpid(child, nullptr, 0);
  }
}

void dieOf(const Interrupted& interrupted) {
  std::signal(interrupted.signal, SIG_DFL);
  std::raise(interrupted.signal);
  _exit(128 + interrupted.signal);
}

}  // namespace gpulab
