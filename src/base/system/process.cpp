#include "base/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/language/language.h"
#include "base/system/interrupt.h"

namespace gpulab {
namespace {

struct Pipe {
  Pipe() {
    int ends[2];
    orThrow(pipe2(ends, O_CLOEXEC), "pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }
  Descriptor reading, writing;
};

std::vector<std::string> environmentWith(const Environment& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!changes.contains(std::string(*variable, std::strcspn(*variable, "=")))) variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : changes) variables.push_back(std::string(name).append("=").append(value));
  return variables;
}

std::vector<char*> pointersTo(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](auto& s) { return const_cast<char*>(s.c_str()); });
  return pointers;
}

// The copy's number is above any that a child gets, so that one dup2() cannot overwrite the source of another.
Descriptor highCopy(int descriptor) { return Descriptor(orThrow(fcntl(descriptor, F_DUPFD_CLOEXEC, 16), "dup")); }

// We use vfork, because fork would have to copy the page tables for the gigabytes that a simulated program may use. The
// child shares our memory until exec, so none of our signal handlers may run in it. If exec fails, the child writes
// errno to `failure`.
pid_t startChild(bool ownGroup, const std::map<int, Descriptor>& inherited, char** arguments, char** variables,
                 int failure) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = vfork();
  if (child == 0) {
    for (int signal = 1; signal < NSIG; ++signal) {
      struct sigaction action {};
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) std::signal(signal, SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (ownGroup) setpgid(0, 0);
    for (const auto& [number, descriptor] : inherited) dup2(descriptor.get(), number);
    execvpe(arguments[0], arguments, variables);
    const int error = errno;
    _exit(write(failure, &error, sizeof error) < 0 ? 126 : 127);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return child;
}

}  // namespace

Clock::time_point secondsFromNow(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

TimeIsUp hasPassed(Clock::time_point deadline) {
  return [deadline] { return Clock::now() >= deadline; };
}

Phrase Exit::describe() const {
  return signal != 0 ? phrase("crashed: {}", strsignal(signal)) : phrase("exited with status {}", status);
}

Process::Process(const ProcessOptions& options)
    : hasOwnGroup_(options.ownGroup && !options.attached), outputLimit_(options.outputLimit) {
  throwIfInterrupted();
  std::map<int, Descriptor> inherited;
  for (auto [theirs, ours] : options.descriptors) inherited[theirs] = highCopy(ours);
  if (!options.attached) {
    Descriptor nothing(orThrow(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
    inherited.try_emplace(STDIN_FILENO, highCopy(nothing.get()));
    for (auto [number, stream] : {std::pair{STDOUT_FILENO, &output_}, std::pair{STDERR_FILENO, &errors_}}) {
      Pipe pipe;
      fcntl(pipe.reading.get(), F_SETFL, O_NONBLOCK);
      inherited[number] = highCopy(pipe.writing.get());
      stream->pipe = std::move(pipe.reading);
    }
  }
  std::vector<std::string> environment = environmentWith(options.environment);
  std::vector<char*> arguments = pointersTo(options.command), variables = pointersTo(environment);
  Pipe failure;
  failure.writing = highCopy(failure.writing.get());

  id_ =
      orThrow(startChild(hasOwnGroup_, inherited, arguments.data(), variables.data(), failure.writing.get()), "vfork");
  failure.writing.close();
  int error = 0;
  if (read(failure.reading.get(), &error, sizeof error) == sizeof error) {
    waitpid(id_, nullptr, 0);
    throw std::system_error(error, std::generic_category(), tr("cannot run {}", options.command[0]));
  }
}

Process::~Process() {
  // Only this destructor and an interrupt reap the process. So if waitid() succeeds, its PID has not been reused.
  siginfo_t info{};
  if (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  if (hasOwnGroup_) kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

bool Process::hasEnded() {
  siginfo_t info{};
  if (!exit_ && waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD) {
    exit_ = Exit();  // The simulator runs in programs that may ignore SIGCHLD, which discards the status.
  } else if (!exit_ && info.si_pid != 0) {
    exit_ = info.si_code == CLD_EXITED ? Exit{.status = info.si_status} : Exit{.signal = info.si_status};
  }
  throwIfInterrupted();
  return exit_.has_value();
}

// Reads only once. That empties a full pipe, and returns even if the process never stops writing.
void Process::drain(Stream& stream) const {
  if (!stream.pipe.isOpen()) return;
  char buffer[1 << 16];
  ssize_t count = read(stream.pipe.get(), buffer, sizeof buffer);
  if (count == 0) stream.pipe.close();
  if (count > 0) stream.text.append(buffer, std::min<size_t>(count, outputLimit_ - stream.text.size()));
}

bool Process::pollOnce(int descriptor) {
  pollfd watched[] = {{descriptor, POLLIN, 0}, {output_.pipe.get(), POLLIN, 0}, {errors_.pipe.get(), POLLIN, 0}};
  bool endWillShow = output_.pipe.isOpen() || errors_.pipe.isOpen();
  if (poll(watched, std::size(watched), endWillShow ? 50 : 2) <= 0) return false;
  if (watched[1].revents != 0) drain(output_);
  if (watched[2].revents != 0) drain(errors_);
  return watched[0].revents != 0;
}

std::optional<Exit> Process::wait(const TimeIsUp& timeIsUp) {
  while (!hasEnded() && !timeIsUp()) pollOnce(-1);
  return exit_;
}

bool Process::waitToRead(int descriptor, const TimeIsUp& timeIsUp) {
  while (!pollOnce(descriptor)) {
    if (hasEnded() || timeIsUp()) return pollOnce(descriptor);
  }
  return true;
}

std::string Process::takeOutput() {
  drain(output_);
  return std::exchange(output_.text, {});
}

std::string Process::takeErrors() {
  drain(errors_);
  return std::exchange(errors_.text, {});
}

Finished runProcess(const ProcessOptions& options, Clock::time_point deadline) {
  Process process(options);
  std::optional<Exit> exit = process.wait(deadline);
  return {exit, process.takeOutput(), process.takeErrors()};
}

}  // namespace gpulab
