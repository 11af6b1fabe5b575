#include "observers/checks/bad_addresses.h"

#include <fmt/core.h>

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

// A loop that has run off the end of an array may never stop.
constexpr std::uint64_t mostFaultsPerBlock = 1 << 20;
// A GPU protects memory in large pages, so it does not detect an overrun that is smaller than this.
constexpr std::int64_t unnoticedGlobalOverrun = 2 << 20;
constexpr std::int64_t sharedGranularity = 1024;

class BadAddress {
 public:
  BadAddress(FindingLog& findings, const Step& step, const Region& region, int lane, Address address)
      : findings_(findings),
        step_(step),
        region_(region),
        lane_(lane),
        address_(address),
        offset_(static_cast<std::int64_t>(address - region.begin)),
        bytes_(std::max(step.instruction.accessBytes(), 1)),
        writes_(step.instruction.opcode == Opcode::store || step.instruction.opcode == Opcode::atomic) {}

  Fault report(bool isHostMemory) {
    if (region_.kind == RegionKind::none) return isHostMemory ? hostPointer() : strayPointer();
    if (region_.allocation != nullptr && region_.allocation->freed) return useAfterFree();
    if (region_.buffer != nullptr && !region_.buffer->isReachable) return wrongDevice();
    if (region_.kind == RegionKind::local && region_.begin == 0) return deadLocal();
    if (offset_ < 0 || static_cast<std::size_t>(offset_) + bytes_ > region_.bytes) return outOfBounds();
    return address_ % step_.instruction.alignment() != 0 ? misaligned() : readOnly();
  }

 private:
  // Null unless this is the first fault of its kind on the line.
  [[nodiscard]] Finding* start(FindingKind kind) const {
    Finding* finding = findings_.report(step_, kind, laneBit(lane_));
    if (finding != nullptr) {
      const Phrase thread = threadName(step_, lane_);
      finding->locations[0].label = writes_ ? phrase("{} writes it here", thread) : phrase("{} reads it here", thread);
    }
    return finding;
  }

  [[nodiscard]] Phrase verb() const { return writes_ ? phrase("writes") : phrase("reads"); }
  [[nodiscard]] Phrase element() const { return describeElement(region_, offset_, bytes_); }

  template <class Visit>
  void forEachPointerArgument(Visit visit) const {
    const Launch& launch = step_.block.launch();
    for (const KernelParameter& parameter : launch.kernel->parameters) {
      if (parameter.source.type == nullptr || parameter.source.type->kind != DataType::Kind::pointer) continue;
      Address value = 0;
      std::memcpy(&value, &launch.arguments[parameter.offset], sizeof value);
      visit(fmt::format("`{}`", parameter.source.name), value);
    }
  }

  // Names the pointer argument that lies closest below the address, or says "a pointer" if none is close.
  [[nodiscard]] Phrase argumentBehind() const {
    Phrase name = phrase("a pointer");
    Address nearest = unnoticedGlobalOverrun;
    forEachPointerArgument([&](const std::string& argument, Address value) {
      if (address_ - value >= nearest) return;
      nearest = address_ - value;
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
    return Fault::illegalAddress;
  }

  Fault strayPointer() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      const bool isNull = address_ < Address{1} << 32;
      finding->message = isNull ? phrase("a kernel {} through a null pointer", verb())
                                : phrase("a kernel {} an address that lies in no buffer", verb());
      finding->help =
          isNull ? phrase("allocate the buffer before the launch, and check that the allocation succeeded")
                 : phrase("check that the pointer was set by cudaMalloc, and that the index is what you meant");
      forEachPointerArgument([&](const std::string& argument, Address value) {
        if (isNull && value == 0) finding->notes.push_back({phrase("the argument {} is null", argument)});
      });
      if (isNull) explainNullPointer(*finding, step_.block.gpu());
      if (isNull) finding->subject = 1;
    }
    return Fault::illegalAddress;
  }

  Fault useAfterFree() {
    if (Finding* finding = start(FindingKind::useAfterFree)) {
      finding->message = phrase("a kernel {} {}, which has been freed", verb(), element());
      finding->help = phrase("free a buffer only after the last kernel that uses it");
      finding->notes = {describeRegion(region_, bytes_)};
      explainFreed(*finding, *region_.allocation);
      region_.allocation->earlyFreeReported = true;
    }
    return Fault::none;
  }

  Fault wrongDevice() {
    if (Finding* finding = start(FindingKind::wrongDevice)) {
      const int device = step_.block.launch().device;
      finding->message = phrase("a kernel on device {} {} {}, which is on device {}", device, verb(), element(),
                                region_.allocation->device);
      finding->help = helpToReach(*region_.allocation, device);
      finding->notes = {describeRegion(region_, bytes_)};
    }
    return Fault::illegalAddress;
  }

  Fault deadLocal() {
    if (Finding* finding = start(FindingKind::useAfterFree)) {
      finding->message = phrase("a kernel {} a local variable of a function that has returned", verb());
      finding->help = phrase("return the value itself, or let the caller own the variable");
    }
    return Fault::none;
  }

  [[nodiscard]] Phrase boundsHelp() const {
    if (region_.isDynamicShared)
      return phrase("give the launch a third argument that is large enough, in bytes: <<<blocks, threads, bytes>>>");
    if (offset_ < 0)
      return phrase("look for an index that goes below zero at an edge, or a product that overflows an int");
    if (region_.kind == RegionKind::shared)
      return phrase("make the array large enough for every thread of the block and for any halo");
    if (region_.kind != RegionKind::global)
      return phrase("indices run from 0 to one less than the size: check the index, or enlarge the array");
    return phrase(
        "guard the access with `if (i < n)`, and check that the size given to cudaMalloc is in bytes: n * "
        "sizeof(element)");
  }

  // Whether the buffer has as many bytes as the kernel is told that it has elements.
  [[nodiscard]] bool lacksSizeof() const {
    const Launch& launch = step_.block.launch();
    const auto isItsBytes = [&](const KernelParameter& parameter) {
      std::uint64_t value = 0;
      std::memcpy(&value, &launch.arguments[parameter.offset], std::min(parameter.bytes, sizeof value));
      return value == region_.bytes;
    };
    return bytes_ > 1 && static_cast<std::size_t>(offset_) / bytes_ < region_.bytes &&
           std::ranges::any_of(launch.kernel->parameters, isItsBytes);
  }

  void findCause(Finding& finding) const {
    if (region_.isDynamicShared) {
      finding.locations.push_back(
          {.label = phrase("the launch gives {} of shared memory", countOf(region_.bytes, "byte")), .isLaunch = true});
    }
    const Allocation* buffer = region_.allocation;
    if (buffer == nullptr || buffer->isVariable || offset_ < 0) return;
    const Location allocation{buffer->allocatedAt, phrase("this allocates {}", countOf(region_.bytes, "byte"))};
    if (buffer->pitch != 0) {
      finding.help = phrase("the pitch is in bytes, and not in elements: row y starts at `(char*)data + y * pitch`");
      finding.locations.push_back(
          {buffer->allocatedAt, phrase("this gives rows a pitch of {}", countOf(buffer->pitch, "byte"))});
    } else if (lacksSizeof()) {
      finding.help = phrase("the size of an allocation is in bytes: n * sizeof(element)");
      finding.locations.push_back(allocation);
    } else {
      if (static_cast<std::size_t>(offset_) == region_.bytes) {
        finding.advice.push_back({Evidence::guardThatIncludesLimit,
                                  phrase("the last index is n - 1, but the test lets n through: use `i < n`")});
      }
      finding.advice.push_back({Evidence::guard,
                                phrase("the test before the access lets this index through: compare each part of the "
                                       "index, and the test's limit, with the size of the buffer"),
                                allocation});
    }
  }

  Fault outOfBounds() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      const bool hasArray = region_.kind != RegionKind::shared || region_.data != nullptr || region_.isDynamicShared;
      finding->message = !hasArray     ? phrase("a kernel {} far outside its shared arrays", verb())
                         : offset_ < 0 ? phrase("a kernel {} {}, which lies before the start", verb(), element())
                                       : phrase("a kernel {} {}, which lies past the end", verb(), element());
      finding->help = boundsHelp();
      finding->subject = region_.begin;
      findCause(*finding);
      if (hasArray) finding->notes = {describeRegion(region_, bytes_)};
    }
    if (region_.kind == RegionKind::shared) {
      const auto blockBytes = static_cast<std::int64_t>(step_.block.shared.size());
      const std::int64_t position = offset_ + static_cast<std::int64_t>(region_.offsetInShared);
      const bool unnoticed = position >= 0 && position / sharedGranularity * sharedGranularity < blockBytes;
      return unnoticed ? Fault::none : Fault::illegalAddress;
    }
    const std::int64_t overrun = std::max(-offset_, offset_ - static_cast<std::int64_t>(region_.bytes));
    return overrun < unnoticedGlobalOverrun ? Fault::none : Fault::illegalAddress;
  }

  Fault misaligned() {
    if (Finding* finding = start(FindingKind::misaligned)) {
      const int alignment = step_.instruction.alignment();
      finding->message =
          phrase("a kernel {} a value that starts at {}, which is not a multiple of {} bytes from the start", verb(),
                 element(), alignment);
      finding->help = phrase(
          "a value must start at a multiple of its size, so 16 bytes for a float4: pad the rows, or use smaller "
          "accesses");
      finding->notes = {{phrase("the access starts at byte {}", offset_)}, describeRegion(region_, bytes_)};
    }
    return Fault::misaligned;
  }

  Fault readOnly() {
    if (Finding* finding = start(FindingKind::outOfBounds)) {
      finding->message = phrase("a kernel writes {}, which is constant", element());
      finding->help = phrase(
          "only the host can set constant memory, with cudaMemcpyToSymbol; use __device__ for a variable that kernels "
          "write");
    }
    return Fault::illegalAddress;
  }

  FindingLog& findings_;
  const Step& step_;
  const Region& region_;
  int lane_;
  Address address_;
  std::int64_t offset_;
  std::size_t bytes_;
  bool writes_;
};

}  // namespace

bool AddressChecker::isHostMemory(Address address) {
  const auto [page, isNew] = hostPages.try_emplace(address / hostPageBytes());
  if (isNew) page->second = block.gpu().isHostMemory(address);
  return page->second;
}

[[gnu::noinline]] void AddressChecker::badAddress(const Step& step, const Region& region, int lane, Address address) {
  if (!block.pass.plan.isSerial) throw Restart();
  const Fault fault = BadAddress(findings, step, region, lane, address)
                          .report(region.kind == RegionKind::none && isHostMemory(address));
  if (block.worker.fault == Fault::none) block.worker.fault = fault;
  if (++faultyAccesses > mostFaultsPerBlock) throw KernelStopped{Fault::illegalAddress};
}

}  // namespace gpulab::sim
