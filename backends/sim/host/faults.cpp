#include "host/faults.h"

#include <sys/mman.h>

#include <cerrno>
#include <csignal>

namespace gpulab::sim {
namespace {

struct sigaction previousAction;
FaultHandler faultHandler = nullptr;

void onSignal(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const int savedErrno = errno;
  if (!faultHandler(reinterpret_cast<Address>(fault->si_addr))) {
    sigaction(SIGSEGV, &previousAction, nullptr);
    // The signal came from kill() or raise(), so returning will not repeat it.
    if (fault->si_code <= 0) raise(SIGSEGV);
  }
  errno = savedErrno;
}

}  // namespace

void catchHostFaults(FaultHandler handler) {
  faultHandler = handler;
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGSEGV, &action, &previousAction);
}

void closePages(char* begin, char* end) { mprotect(begin, end - begin, PROT_NONE); }

}  // namespace gpulab::sim
