// Ctrl-C as an exception, so that destructors remove what a run has made.
#pragma once

namespace gpulab {

// Not a std::exception, so that no error handler swallows it.
struct Interrupted {
  int signal;
};

// Installs handlers that only record SIGINT, SIGQUIT, SIGTERM, SIGHUP and SIGPIPE. Also makes us a subreaper, so
// orphaned descendants become our children.
void catchInterrupts();

// If a signal was recorded, kills every descendant and throws Interrupted.
void throwIfInterrupted();

// Kills every process that descends from this one, even those that left its process group.
void endDescendants();

// Raises the signal again with its default action, so that a shell or a script that ran us stops as well.
[[noreturn]] void dieOf(const Interrupted& interrupted);

}  // namespace gpulab
