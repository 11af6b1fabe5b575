// Explains the host's crashes, and its accesses to memory that has to do with the GPU.
#include <fmt/core.h>

#include "base/language/phrase.h"
#include "device/device.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// malloc stores a block's size just before the block, and free reads that first. So a fault there suggests a free.
bool looksLikeFree(std::int64_t offset) { return offset == -8 || offset == -16; }

Finding describeHostFault(Allocation& buffer, Address address, const Place& place) {
  const auto offset = static_cast<std::int64_t>(address - buffer.begin);
  const Phrase element = describeElement(regionOf(buffer), offset, 0);
  Finding finding;
  finding.locations = {{place, phrase("the program would crash here")}};
  finding.notes = describeLifetime(buffer, 0);
  if (looksLikeFree(offset)) {
    finding.kind = FindingKind::invalidFree;
    finding.message = phrase("the host passes a CUDA buffer to free or delete, or reads just before its start");
    finding.help =
        phrase("memory from cudaMalloc or cudaMallocManaged goes to cudaFree, and from cudaMallocHost to cudaFreeHost");
  } else if (!buffer.isHostVisible()) {
    finding.kind = FindingKind::devicePointerOnHost;
    finding.message = phrase("host code uses {}, which only the GPU can reach", element);
    finding.help =
        buffer.isVariable
            ? phrase("use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or declare the variable __managed__")
            : phrase("copy the data to a host array with cudaMemcpy and use that, or allocate with cudaMallocManaged");
  } else if (buffer.freed) {
    finding.kind = FindingKind::useAfterFree;
    finding.message = phrase("host code uses {}, which has been freed", element);
    finding.help = phrase("free a buffer only after its last use");
    finding.notes.resize(1);
    explainFreed(finding, buffer);
  } else {
    finding.kind = FindingKind::outOfBounds;
    finding.message = phrase("host code uses {}, which lies outside its buffer", element);
    finding.help = phrase("check the index, and that the size of the allocation is in bytes: n * sizeof(element)");
  }
  return finding;
}

Finding describeCrash(const operation::HostFault& fault, const Gpu& gpu) {
  using Cause = operation::HostFault::Cause;
  constexpr Address nullPointerReach = 1 << 20;
  Finding finding{FindingKind::crash, Severity::error, {}, {{fault.place, phrase("the program crashes here")}}, {}};
  if (fault.cause == Cause::divisionByZero) {
    finding.message = phrase("host code divides an integer by zero");
    finding.help = phrase("check the divisor of each / and % on this line");
  } else if (fault.cause == Cause::stackOverflow) {
    finding.message = phrase("the host's stack overflows");
    finding.help = phrase(
        "allocate a large array with malloc or std::vector, and not as a local variable; and make sure that any "
        "recursion ends");
  } else if (fault.cause == Cause::trap) {
    finding.message = phrase("host code reaches a place that it must never reach");
    finding.help = phrase("check that the function returns a value on every path");
  } else if (fault.address < nullPointerReach) {
    finding.message = phrase("host code uses a null pointer");
    finding.help = phrase("allocate it first, and check that the allocation succeeded");
    explainNullPointer(finding, gpu);
  } else {
    finding.message = phrase("host code uses an address that lies in no array");
    finding.help =
        phrase("check that the pointer was set and has not been freed, and that the index is what you meant");
  }
  return finding;
}

}  // namespace

Nothing Device::handle(const operation::HostAccesses& accesses) {
  for (const HostRange& range : accesses.ranges) {
    if (Allocation* buffer = gpu.memory.containing(range.begin)) queue.noteHostAccess(*buffer, range, accesses.place);
  }
  return {};
}

Nothing Device::handle(const operation::UnsetRead& read) {
  if (auto finding = unsetDeliveries.explain(read, gpu.memory, origins);
      finding && !hasAnyFailed() && !queue.hasFoundMissingSync())
    queue.report({std::move(*finding)});
  return {};
}

operation::HostFault::Result Device::handle(const operation::HostFault& fault) {
  const auto crash = [&]() -> operation::HostFault::Result {
    progress.clear();
    if (fault.cause == operation::HostFault::Cause::abort) {
      const std::optional<SourceLine> line = reporter.lineOf(fault.place);
      return {true, line ? fmt::format("{}:{}", line->file, line->line) : ""};
    }
    reporter.report(describeCrash(fault, gpu));
    return {true};
  };
  if (fault.cause != operation::HostFault::Cause::badAddress) return crash();
  const Address address = modules.deviceAddressOf(fault.address).value_or(fault.address);
  Allocation* buffer = gpu.memory.nearest(address);
  // The address may be in the page of a managed variable, past its end.
  if (buffer == nullptr) buffer = gpu.memory.containing(address & ~(hostPageBytes() - 1));

  if (fault.guardedWrite) {
    if (buffer != nullptr) queue.noteHostAccess(*buffer, {address, 1, *fault.guardedWrite}, fault.place);
    return {};
  }
  if (fault.copy && (buffer == nullptr || !buffer->isVariable)) {
    die({FindingKind::invalidCopy,
         Severity::error,
         phrase("a copy runs past the end of its host buffer, or that is no buffer at all"),
         {{*fault.copy, phrase("the program would crash here")}},
         phrase("check that the host buffer is allocated, and holds as many bytes as are copied")});
  }
  if (buffer == nullptr && fault.isInCall && !queue.isRunning()) {
    die({FindingKind::invalidCall,
         Severity::error,
         phrase("a runtime call is given a pointer that leads nowhere"),
         {{fault.place, phrase("the program would crash here")}},
         phrase("a call that gives something back needs the address of a variable, as in cudaMalloc(&data, bytes)")});
  }
  if (buffer == nullptr) return crash();
  if (!buffer->isHostVisible() || buffer->guardBytes == 0 || buffer->freed || !buffer->holds(address, 1)) {
    die(describeHostFault(*buffer, address, fault.place));
  }
  return {};  // Another thread has made the page accessible in the meantime, so the access can be retried.
}

}  // namespace gpulab::sim
