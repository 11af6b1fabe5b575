// Ctrl-C as an exception, so that destructors remove what a run has made.
#pragma once

namespace gpulab {

// Not a std::exception, so that no error handler swallows it.
struct Interrupted {
  int signal;
};

// From now on SIGINT, SIGQUIT, SIGTERM, SIGHUP and SIGPIPE are only noted, and orphaned descendants become our
// children.
void catchInterrupts();

// If a signal was noted: ends every descendant, and throws Interrupted.
void throwIfInterrupted();

// Kills every process that descends from this one, even those that left its process group.
void endDescendants();

// Dies of the signal, so that a shell or a script that ran us stops as well.
[[noreturn]] void dieOf(const Interrupted& interrupted);

}  // namespace gpulab
