#include "runtime/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace gpulab::sim {

ChildResult runChild(std::vector<std::string> command, ChildErrors errors) {
  std::array<int, 2> pipeEnds{};
  if (pipe2(pipeEnds.data(), O_CLOEXEC) != 0) return {};
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipeEnds[1], STDOUT_FILENO);
  if (errors == ChildErrors::InOutput) {
    posix_spawn_file_actions_adddup2(&actions, pipeEnds[1], STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(pipeEnds[1]);
  ChildResult result;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(pipeEnds[0], buffer.data(), buffer.size())) != 0;) {
    if (count < 0 && errno != EINTR) break;
    if (count > 0) result.output.append(buffer.data(), count);
  }
  close(pipeEnds[0]);
  int status = 0;
  if (started && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && WIFEXITED(status))
    result.status = WEXITSTATUS(status);
  return result;
}

}  // namespace gpulab::sim
