#include "checks/bad_addresses.h"

#include <fmt/core.h>

#include "checks/describe.h"

namespace gpulab::sim {
namespace {

// A loop that has run off the end of an array may never stop.
constexpr std::uint64_t mostFaultsPerBlock = 1 << 20;
// Hardware protects memory in pages, so it misses an overrun that stays this close.
constexpr std::int64_t unnoticedGlobalOverrun = 2 << 20;
constexpr std::int64_t sharedGranularity = 1024;

class BadAddress {
 public:
  BadAddress(const Step& step, const Region& region, int lane, Address address)
      : step(step),
        region(region),
        lane(lane),
        address(address),
        offset(static_cast<std::int64_t>(address - region.begin)),
        bytes(std::max(step.instruction.accessBytes(), 1)),
        writes(step.instruction.opcode == Opcode::Store || step.instruction.opcode == Opcode::Atomic) {}

  Fault report() {
    if (region.kind == RegionKind::None)
      return isMappedOnHost(reinterpret_cast<void*>(address)) ? hostPointer() : strayPointer();
    if (region.allocation != nullptr && region.allocation->freed) return useAfterFree();
    if (region.kind == RegionKind::Local && region.begin == 0) return deadLocal();
    if (offset < 0 || static_cast<std::size_t>(offset) + bytes > region.bytes) return outOfBounds();
    return address % step.instruction.alignment() != 0 ? misaligned() : readOnly();
  }

 private:
  // Null unless this is the first fault of its kind on the line.
  [[nodiscard]] Finding* start(FindingKind kind) const {
    Finding* finding = step.report(kind, laneBit(lane));
    if (finding != nullptr) finding->locations[0].label = fmt::format("{} {} it here", step.threadName(lane), verb());
    return finding;
  }

  [[nodiscard]] std::string_view verb() const { return writes ? "writes" : "reads"; }
  [[nodiscard]] std::string element() const { return describeElement(region, offset, bytes); }

  template <class Visit>
  void forEachPointerArgument(Visit visit) const {
    const Launch& launch = step.block.launch();
    for (const KernelParameter& parameter : launch.kernel->parameters) {
      if (parameter.source.type == nullptr || parameter.source.type->kind != DataType::Kind::Pointer) continue;
      Address value = 0;
      std::memcpy(&value, &launch.arguments[parameter.offset], sizeof value);
      visit(fmt::format("`{}`", parameter.source.name), value);
    }
  }

  // The nearest argument before the address, if one is near.
  [[nodiscard]] std::string argumentBehind() const {
    std::string name = "a pointer";
    Address nearest = unnoticedGlobalOverrun;
    forEachPointerArgument([&](const std::string& argument, Address value) {
      if (address - value >= nearest) return;
      nearest = address - value;
      name = argument;
    });
    return name;
  }

  Fault hostPointer() {
    if (Finding* finding = start(FindingKind::HostPointerOnDevice)) {
      finding->message = fmt::format("a kernel {} host memory through {}", verb(), argumentBehind());
      finding->help =
          "a GPU cannot reach ordinary host memory: allocate with cudaMalloc, copy the data there, and pass that "
          "pointer";
    }
    return Fault::IllegalAddress;
  }

  Fault strayPointer() {
    if (Finding* finding = start(FindingKind::OutOfBounds)) {
      const bool isNull = address < Address{1} << 32;
      finding->message = isNull ? fmt::format("a kernel {} through a null pointer", verb())
                                : fmt::format("a kernel {} an address that lies in no buffer", verb());
      finding->help = isNull ? "allocate the buffer before the launch, and check that the allocation succeeded"
                             : "check that the pointer was set by cudaMalloc, and that the index is what you meant";
      forEachPointerArgument([&](const std::string& argument, Address value) {
        if (isNull && value == 0) finding->notes.push_back({fmt::format("the argument {} is null", argument)});
      });
    }
    return Fault::IllegalAddress;
  }

  Fault useAfterFree() {
    if (Finding* finding = start(FindingKind::UseAfterFree)) {
      finding->message = fmt::format("a kernel {} {}, which has been freed", verb(), element());
      finding->help = "free a buffer only after the last kernel that uses it";
      finding->notes = describeLifetime(*region.allocation, bytes);
    }
    return Fault::None;
  }

  Fault deadLocal() {
    if (Finding* finding = start(FindingKind::UseAfterFree)) {
      finding->message = fmt::format("a kernel {} a local variable of a function that has returned", verb());
      finding->help = "return the value itself, or let the caller own the variable";
    }
    return Fault::None;
  }

  [[nodiscard]] std::string boundsHelp() const {
    if (region.isDynamicShared)
      return "give the launch a third argument that is large enough, in bytes: <<<blocks, threads, bytes>>>";
    if (offset < 0) return "look for an index that goes below zero at an edge, or a product that overflows an int";
    if (region.kind == RegionKind::Shared)
      return "make the array large enough for every thread of the block and for any halo";
    if (region.kind != RegionKind::Global)
      return "indices run from 0 to one less than the size: check the index, or enlarge the array";
    return "guard the access with `if (i < n)`, and check that the size given to cudaMalloc is in bytes: n * "
           "sizeof(element)";
  }

  Fault outOfBounds() {
    if (Finding* finding = start(FindingKind::OutOfBounds)) {
      const bool hasArray = region.kind != RegionKind::Shared || region.data != nullptr || region.isDynamicShared;
      finding->message = !hasArray ? fmt::format("a kernel {} far outside its shared arrays", verb())
                                   : fmt::format("a kernel {} {}, which lies {}", verb(), element(),
                                                 offset < 0 ? "before the start" : "past the end");
      finding->help = boundsHelp();
      if (hasArray) finding->notes = {describeRegion(region, bytes)};
    }
    if (region.kind == RegionKind::Shared) {
      const auto blockBytes = static_cast<std::int64_t>(step.block.shared.size());
      const std::int64_t position = offset + static_cast<std::int64_t>(region.watchedOffset);
      const bool unnoticed = position >= 0 && position / sharedGranularity * sharedGranularity < blockBytes;
      return unnoticed ? Fault::None : Fault::IllegalAddress;
    }
    const std::int64_t overrun = std::max(-offset, offset - static_cast<std::int64_t>(region.bytes));
    return overrun < unnoticedGlobalOverrun ? Fault::None : Fault::IllegalAddress;
  }

  Fault misaligned() {
    if (Finding* finding = start(FindingKind::Misaligned)) {
      const int alignment = step.instruction.alignment();
      finding->message =
          fmt::format("a kernel {} a value that starts at {}, which is not a multiple of {} bytes from the start",
                      verb(), element(), alignment);
      finding->help =
          "a value must start at a multiple of its size, so 16 bytes for a float4: pad the rows, or use smaller "
          "accesses";
      finding->notes = {{fmt::format("the access starts at byte {}", offset)}, describeRegion(region, bytes)};
    }
    return Fault::Misaligned;
  }

  Fault readOnly() {
    if (Finding* finding = start(FindingKind::OutOfBounds)) {
      finding->message = fmt::format("a kernel writes {}, which is constant", element());
      finding->help =
          "only the host can set constant memory, with cudaMemcpyToSymbol; use __device__ for a variable that kernels "
          "write";
    }
    return Fault::IllegalAddress;
  }

  const Step& step;
  const Region& region;
  int lane;
  Address address;
  std::int64_t offset;
  std::size_t bytes;
  bool writes;
};

}  // namespace

void reportBadAddress(const Step& step, const Region& region, int lane, Address address) {
  const Fault fault = BadAddress(step, region, lane, address).report();
  Worker& worker = step.block.worker;
  if (worker.fault == Fault::None) worker.fault = fault;
  if (++step.block.faultyAccesses > mostFaultsPerBlock) throw KernelStopped{Fault::IllegalAddress};
}

}  // namespace gpulab::sim
