// Turns the host's segmentation faults in our memory into findings. The fault is the program's own access, made on its
// own thread, so the handler may lock and allocate as any function called from there would.
#include <fmt/core.h>

#include <csignal>

#include "base/language/language.h"
#include "checks/describe.h"
#include "runtime/runtime.h"

namespace gpulab::sim {
namespace {

struct sigaction previousHandler;

// malloc keeps a block's size just before it, which is the first thing that free reads.
bool looksLikeFree(std::int64_t offset) { return offset == -8 || offset == -16; }

Finding describeHostFault(Allocation& buffer, Address address) {
  const auto offset = static_cast<std::int64_t>(address - buffer.begin);
  const std::string element = describeElement(regionOf(buffer), offset, 0);
  Finding finding;
  finding.locations = {{currentHostPlace(), tr("the program would crash here")}};
  finding.notes = describeLifetime(buffer, 0);
  if (looksLikeFree(offset)) {
    finding.kind = FindingKind::InvalidFree;
    finding.message = tr("the host passes a CUDA buffer to free or delete, or reads just before its start");
    finding.help =
        tr("memory from cudaMalloc or cudaMallocManaged goes to cudaFree, and from cudaMallocHost to cudaFreeHost");
  } else if (!buffer.isHostVisible()) {
    finding.kind = FindingKind::DevicePointerOnHost;
    finding.message = tr("host code uses {}, which only the GPU can reach", element);
    finding.help =
        buffer.isVariable
            ? tr("use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare the variable __managed__")
            : tr("copy the data to a host array with cudaMemcpy and use that, or allocate with cudaMallocManaged");
  } else if (buffer.freed) {
    finding.kind = FindingKind::UseAfterFree;
    finding.message = tr("host code uses {}, which has been freed", element);
    finding.help = tr("free a buffer only after its last use");
  } else {
    finding.kind = FindingKind::OutOfBounds;
    finding.message = tr("host code uses {}, which lies outside its buffer", element);
    finding.help = tr("check the index, and that the size of the allocation is in bytes: n * sizeof(element)");
  }
  return finding;
}

void handleFault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const int savedErrno = errno;
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  const auto address =
      runtime.registry.deviceAddressOf(fault->si_addr).value_or(reinterpret_cast<Address>(fault->si_addr));
  MemoryMap& memory = runtime.device.memory;
  Allocation* buffer = memory.nearest(address);
  if (buffer == nullptr) buffer = memory.containing(address & ~(hostPageBytes() - 1));  // Beside a managed variable.
  if (buffer != nullptr && runtime.queue.noteHostAccess(*buffer, address)) {
    runtime.watchForSilentWait();
  } else if (runtime.copyInProgress != nullptr && (buffer == nullptr || !buffer->isVariable)) {
    runtime.die({FindingKind::InvalidCopy,
                 Severity::Error,
                 tr("a copy runs past the end of its host buffer, or that is no buffer at all"),
                 {{*runtime.copyInProgress, tr("the program would crash here")}},
                 tr("check that the host buffer is allocated, and holds as many bytes as are copied")});
  } else if (buffer == nullptr && runtime.isInCall && !runtime.queue.isRunning()) {
    runtime.die(
        {FindingKind::InvalidCall,
         Severity::Error,
         tr("a runtime call is given a pointer that leads nowhere"),
         {{currentHostPlace(), tr("the program would crash here")}},
         tr("a call that gives something back needs the address of a variable, as in cudaMalloc(&data, bytes)")});
  } else if (buffer == nullptr) {
    if (const auto line = runtime.reporter.lineOf(currentHostPlace())) {
      fmt::print(stderr, "{}\n", tr("note: the host code crashes at {}:{}", line->file, line->line));
    }
    sigaction(SIGSEGV, &previousHandler, nullptr);  // The access runs again, and crashes as it would have.
    if (fault->si_code <= 0) raise(SIGSEGV);
  } else if (!buffer->isHostVisible() || buffer->guardBytes == 0 || buffer->freed || !buffer->holds(address, 1)) {
    runtime.die(describeHostFault(*buffer, address));
  }
  // Otherwise another thread has opened the page meanwhile.
  errno = savedErrno;
}

}  // namespace

void catchHostFaults() {
  struct sigaction handler {};
  handler.sa_sigaction = handleFault;
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGSEGV, &handler, &previousHandler);
}

}  // namespace gpulab::sim
