#include "host/faults.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace gpulab::sim {
namespace {

using Cause = operation::HostFault::Cause;

std::array<struct sigaction, NSIG> previousActions;
FaultHandler faultHandler = nullptr;
Address stackTop = 0;

// A large array can put the address far below the end of the stack.
bool isBelowStack(Address address) {
  constexpr Address margin = 1 << 18, farthest = Address{1} << 35;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const Address depth = stackTop - address;
  if (depth >= farthest || depth + margin <= limit.rlim_cur) return false;
  // A protected page of pinned memory may lie this close to the stack too. msync fails only where nothing is mapped.
  return msync(reinterpret_cast<void*>(address - address % getpagesize()), 1, MS_ASYNC) != 0;
}

Cause causeOf(int signal, Address address) {
  if (signal == SIGFPE) return Cause::divisionByZero;
  if (signal == SIGABRT) return Cause::abort;
  if (signal == SIGILL || signal == SIGTRAP) return Cause::trap;
  return isBelowStack(address) ? Cause::stackOverflow : Cause::badAddress;
}

void onSignal(int signal, siginfo_t* fault, void* /*context*/) {
  constexpr unsigned mostSecondsToExplain = 10;
  const int savedErrno = errno;
  const bool wasSent = fault->si_code <= 0;  // By kill() or raise(), so returning will not repeat it.
  const Address address = wasSent ? 0 : reinterpret_cast<Address>(fault->si_addr);
  if (signal == SIGABRT) alarm(mostSecondsToExplain);  // malloc may abort while it holds its lock.
  if ((wasSent && signal != SIGABRT) || !faultHandler(causeOf(signal, address), address)) {
    sigaction(signal, &previousActions[signal], nullptr);
    if (wasSent) raise(signal);
  }
  errno = savedErrno;
}

// The handler needs a stack of its own to report that the main thread's is full.
void giveHandlerAStack() {
  constexpr std::size_t bytes = 8 << 20;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const stack_t stack{memory, 0, bytes};
  if (memory != MAP_FAILED) sigaltstack(&stack, nullptr);
}

}  // namespace

void catchHostFaults(FaultHandler handler) {
  faultHandler = handler;
  stackTop = reinterpret_cast<Address>(__builtin_frame_address(0));
  giveHandlerAStack();
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, &previousActions[signal]);
}

void closePages(char* begin, char* end) { mprotect(begin, end - begin, PROT_NONE); }

}  // namespace gpulab::sim
