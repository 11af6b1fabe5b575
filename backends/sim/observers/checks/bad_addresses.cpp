#include "observers/checks/bad_addresses.h"

#include <fmt/core.h>

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// A loop that has run off the end of an array may never stop.
constexpr std::uint64_t mostFaultsPerBlock = 1 << 20;
// Hardware protects memory in pages, so it misses an overrun that stays this close.
constexpr std::int64_t unnoticedGlobalOverrun = 2 << 20;
constexpr std::int64_t sharedGranularity = 1024;

class BadAddress {
 public:
  BadAddress(FindingLog& findings, const Step& step, const Region& region, int lane, Address address)
      : findings(findings),
        step(step),
        region(region),
        lane(lane),
        address(address),
        offset(static_cast<std::int64_t>(address - region.begin)),
        bytes(std::max(step.instruction.accessBytes(), 1)),
        writes(step.instruction.opcode == Opcode::Store || step.instruction.opcode == Opcode::Atomic) {}

  Fault report(bool isHostMemory) {
    if (region.kind == RegionKind::None) return isHostMemory ? hostPointer() : strayPointer();
    if (region.allocation != nullptr && region.allocation->freed) return useAfterFree();
    if (region.kind == RegionKind::Local && region.begin == 0) return deadLocal();
    if (offset < 0 || static_cast<std::size_t>(offset) + bytes > region.bytes) return outOfBounds();
    return address % step.instruction.alignment() != 0 ? misaligned() : readOnly();
  }

 private:
  // Null unless this is the first fault of its kind on the line.
  [[nodiscard]] Finding* start(FindingKind kind) const {
    Finding* finding = findings.report(step, kind, laneBit(lane));
    if (finding != nullptr) {
      const Phrase thread = threadName(step, lane);
      finding->locations[0].label = writes ? phrase("{} writes it here", thread) : phrase("{} reads it here", thread);
    }
    return finding;
  }

  [[nodiscard]] Phrase verb() const { return writes ? phrase("writes") : phrase("reads"); }
  [[nodiscard]] Phrase element() const { return describeElement(region, offset, bytes); }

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
  [[nodiscard]] Phrase argumentBehind() const {
    Phrase name = phrase("a pointer");
    Address nearest = unnoticedGlobalOverrun;
    forEachPointerArgument([&](const std::string& argument, Address value) {
      if (address - value >= nearest) return;
      nearest = address - value;
      name = argument;
    });
    return name;
  }

  Fault hostPointer() {
    if (Finding* finding = start(FindingKind::hostPointerOnDevice)) {
      finding->message = phrase("a kernel {} host memory through {}", verb(), argumentBehind());
      finding->help = phrase(
          "a GPU cannot reach ordinary host memory: allocate with cudaMalloc, copy the data there, and pass that "
          "pointer");
    }
    return Fault::IllegalAddress;
  }

  Fault strayPointer() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      const bool isNull = address < Address{1} << 32;
      finding->message = isNull ? phrase("a kernel {} through a null pointer", verb())
                                : phrase("a kernel {} an address that lies in no buffer", verb());
      finding->help =
          isNull ? phrase("allocate the buffer before the launch, and check that the allocation succeeded")
                 : phrase("check that the pointer was set by cudaMalloc, and that the index is what you meant");
      forEachPointerArgument([&](const std::string& argument, Address value) {
        if (isNull && value == 0) finding->notes.push_back({phrase("the argument {} is null", argument)});
      });
    }
    return Fault::IllegalAddress;
  }

  Fault useAfterFree() {
    if (Finding* finding = start(FindingKind::useAfterFree)) {
      finding->message = phrase("a kernel {} {}, which has been freed", verb(), element());
      finding->help = phrase("free a buffer only after the last kernel that uses it");
      finding->notes = describeLifetime(*region.allocation, bytes);
    }
    return Fault::None;
  }

  Fault deadLocal() {
    if (Finding* finding = start(FindingKind::useAfterFree)) {
      finding->message = phrase("a kernel {} a local variable of a function that has returned", verb());
      finding->help = phrase("return the value itself, or let the caller own the variable");
    }
    return Fault::None;
  }

  [[nodiscard]] Phrase boundsHelp() const {
    if (region.isDynamicShared)
      return phrase("give the launch a third argument that is large enough, in bytes: <<<blocks, threads, bytes>>>");
    if (offset < 0)
      return phrase("look for an index that goes below zero at an edge, or a product that overflows an int");
    if (region.kind == RegionKind::Shared)
      return phrase("make the array large enough for every thread of the block and for any halo");
    if (region.kind != RegionKind::Global)
      return phrase("indices run from 0 to one less than the size: check the index, or enlarge the array");
    return phrase(
        "guard the access with `if (i < n)`, and check that the size given to cudaMalloc is in bytes: n * "
        "sizeof(element)");
  }

  Fault outOfBounds() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      const bool hasArray = region.kind != RegionKind::Shared || region.data != nullptr || region.isDynamicShared;
      finding->message = !hasArray    ? phrase("a kernel {} far outside its shared arrays", verb())
                         : offset < 0 ? phrase("a kernel {} {}, which lies before the start", verb(), element())
                                      : phrase("a kernel {} {}, which lies past the end", verb(), element());
      finding->help = boundsHelp();
      if (hasArray) finding->notes = {describeRegion(region, bytes)};
    }
    if (region.kind == RegionKind::Shared) {
      const auto blockBytes = static_cast<std::int64_t>(step.block.shared.size());
      const std::int64_t position = offset + static_cast<std::int64_t>(region.offsetInShared);
      const bool unnoticed = position >= 0 && position / sharedGranularity * sharedGranularity < blockBytes;
      return unnoticed ? Fault::None : Fault::IllegalAddress;
    }
    const std::int64_t overrun = std::max(-offset, offset - static_cast<std::int64_t>(region.bytes));
    return overrun < unnoticedGlobalOverrun ? Fault::None : Fault::IllegalAddress;
  }

  Fault misaligned() {
    if (Finding* finding = start(FindingKind::misaligned)) {
      const int alignment = step.instruction.alignment();
      finding->message =
          phrase("a kernel {} a value that starts at {}, which is not a multiple of {} bytes from the start", verb(),
                 element(), alignment);
      finding->help = phrase(
          "a value must start at a multiple of its size, so 16 bytes for a float4: pad the rows, or use smaller "
          "accesses");
      finding->notes = {{phrase("the access starts at byte {}", offset)}, describeRegion(region, bytes)};
    }
    return Fault::Misaligned;
  }

  Fault readOnly() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      finding->message = phrase("a kernel writes {}, which is constant", element());
      finding->help = phrase(
          "only the host can set constant memory, with cudaMemcpyToSymbol; use __device__ for a variable that kernels "
          "write");
    }
    return Fault::IllegalAddress;
  }

  FindingLog& findings;
  const Step& step;
  const Region& region;
  int lane;
  Address address;
  std::int64_t offset;
  std::size_t bytes;
  bool writes;
};

}  // namespace

bool AddressChecker::isHostMemory(Address address) {
  const auto [page, isNew] = hostPages.try_emplace(address / hostPageBytes());
  if (isNew) page->second = block.gpu().isHostMemory(address);
  return page->second;
}

void AddressChecker::badAddress(const Step& step, const Region& region, int lane, Address address) {
  if (!block.pass.plan.isSerial) throw Restart();
  const Fault fault = BadAddress(findings, step, region, lane, address)
                          .report(region.kind == RegionKind::None && isHostMemory(address));
  if (block.worker.fault == Fault::None) block.worker.fault = fault;
  if (++faultyAccesses > mostFaultsPerBlock) throw KernelStopped{Fault::IllegalAddress};
}

}  // namespace gpulab::sim
