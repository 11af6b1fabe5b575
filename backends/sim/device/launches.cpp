// What happens around a kernel when it is queued, and when it runs.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/language/phrase.h"
#include "base/utility/reversed.h"
#include "device/device.h"
#include "machine/unset_pattern.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostGuardedBuffers = 256;
constexpr int deepestLaunch = 2048;

// Returns the buffers that the kernel's arguments point to, and the variables that it uses. It tests every 8-byte word
// of the arguments, because the types of a lambda's captures are not known.
std::vector<Allocation*> buffersPassed(MemoryMap& memory, const Launch& launch) {
  std::vector<Allocation*> buffers;
  for (std::size_t at = 0; at + sizeof(Address) <= launch.kernel->parameterBytes; at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &launch.arguments[at], sizeof word);
    if (Allocation* buffer = memory.containing(word)) buffers.push_back(buffer);
  }
  for (const Symbol* variable : launch.kernel->variables) buffers.push_back(memory.nearest(variable->address));
  return buffers;
}

std::vector<HostRange> hostRangesOf(MemoryMap& memory, const Launch& launch) {
  std::vector<HostRange> ranges;
  bool usesManaged = false;
  for (const Allocation* buffer : buffersPassed(memory, launch)) {
    if (buffer->isHostVisible()) ranges.push_back({buffer->begin, buffer->bytes, true});
    usesManaged |= buffer->kind == MemoryKind::managed;
  }
  // A managed buffer may hold pointers to other managed buffers, so guard those too. The loop can stop at the first
  // device buffer, because host-visible buffers have lower addresses.
  std::size_t seen = 0;
  for (const auto& [address, buffer] : memory.all()) {
    if (!usesManaged || !buffer.isHostVisible() || ++seen > mostGuardedBuffers) break;
    if (buffer.kind == MemoryKind::managed && !buffer.freed) ranges.push_back({address, buffer.bytes, true});
  }
  return ranges;
}

// Gives each buffer the name and the element type of the parameter that points to it, for use in findings.
void nameBuffers(MemoryMap& memory, const std::byte* value, const DataType& type, const std::string& name) {
  for (const DataType::Member& member : reversed(type.members)) {
    nameBuffers(memory, value + member.offset, *member.type, member.name.empty() ? name : name + "." + member.name);
  }
  if (type.kind != DataType::Kind::pointer) return;
  Address address = 0;
  std::memcpy(&address, value, sizeof address);
  Allocation* buffer = memory.nearest(address);
  if (buffer == nullptr || buffer->isVariable) return;
  if (address == buffer->begin || !buffer->hasFixedName) buffer->name = address == buffer->begin ? name : "";
  if (type.element->bytes != 0) buffer->type = type.element;
}

// Most launches find an unset word where the last one did, or know that there is none.
void lookForUnsetWords(Allocation& buffer) {
  if (!buffer.startsUnset || (!buffer.holdsUnset && buffer.unsetOrigin == neverWritten)) return;
  const std::span<const std::byte> data(buffer.data, buffer.bytes);
  if (!isUnsetWordAt(data, buffer.lastUnsetOffset)) buffer.lastUnsetOffset = findUnsetWord(data);
  buffer.holdsUnset = buffer.lastUnsetOffset != buffer.bytes;
}

cudaError_t errorFor(Fault fault) {
  static constexpr cudaError_t errors[] = {cudaSuccess,          cudaErrorIllegalAddress, cudaErrorMisalignedAddress,
                                           cudaErrorAssert,      cudaErrorLaunchFailure,  cudaErrorLaunchTimeout,
                                           cudaErrorNotSupported};
  return errors[static_cast<int>(fault)];
}

Launch launchOf(Device& device, const KernelWork& work) {
  const LoadedKernel& kernel = device.modules.kernel(work.kernel);
  Launch launch{kernel.checked,          kernel.counted, work.grid,       work.block,
                work.dynamicSharedBytes, work.arguments, work.cooperative};
  launch.arguments.resize(launch.kernel->parameterBytes + sizeof(std::uint64_t));  // They are read in whole words.
  return launch;
}

// Records the arguments for the judge. Pointers to buffers are left out, because they carry no input data.
void recordArguments(Device& device, const Launch& launch) {
  const std::span arguments = std::span(launch.arguments).first(launch.kernel->parameterBytes);
  for (std::size_t at = 0; device.host.keepsOwnCopies() && at < arguments.size(); at += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &arguments[at], sizeof word);
    if (device.gpu.memory.containing(word) != nullptr) continue;
    device.host.record(report::Transfer::Kind::kernelArguments,
                       arguments.subspan(at, std::min(sizeof word, arguments.size() - at)));
  }
}

[[noreturn]] void failOnUnknownKernel(Device& device, const SourceUnit& unit, const operation::FindKernel& find) {
  std::vector<std::string_view> kernels;
  for (const ParsedFunction& function : unit.modules[0].functions) {
    if (function.isKernel) kernels.push_back(function.name);
  }
  device.fail(find.place, cudaErrorSymbolNotFound, FindingKind::invalidCall,
              phrase("the module has no kernel named `{}`", find.name),
              phrase("declare the kernel extern \"C\", or C++ adds the types of its parameters to its name"),
              {{kernels.empty() ? phrase("it has no kernels")
                                : phrase("its kernels are {}", fmt::format("{}", fmt::join(kernels, ", ")))}});
}

[[noreturn]] void failOnWhatIsNoKernel(Device& device, const Place& place) {
  device.fail(place, cudaErrorInvalidDeviceFunction, FindingKind::invalidLaunch,
              phrase("this is not a kernel that was compiled for the device"),
              phrase("pass a __global__ function, and do not hide it or its launch behind #ifndef __CUDA_ARCH__"));
}

// Nothing if a GPU would refuse it, which has then been reported.
std::optional<Launch> launchOf(Device& device, const ChildLaunch& child) try {
  const std::optional<KernelId> id = device.modules.kernelAt(child.kernel);
  if (!id) failOnWhatIsNoKernel(device, {child.site});
  Launch launch =
      launchOf(device, KernelWork{*id, child.grid, child.block, child.dynamicSharedBytes, 0, false, child.arguments});
  checkLaunch(device, {child.site}, launch, device.gpu.profile.defaultSharedBytes);
  return launch;
} catch (const ApiError&) {
  return std::nullopt;
}

// Thrust and CUB have races by design, as when one block reads an element that another overwrites with the same value.
bool isRaceInsideLibrary(const Finding& finding) {
  return finding.kind == FindingKind::race &&
         std::ranges::all_of(finding.locations, [](const Location& location) { return location.place.site == noSite; });
}

// A kernel of Thrust or CUB has no line of the user's, so its faults are shown at the call that launched it.
void placeLibraryCodeAt(const Place& call, const Kernel& kernel, Finding& finding) {
  for (Location& location : finding.locations) {
    if (location.isLaunch) location.place = call;
    const bool isOfKernel = &location == finding.locations.data() || finding.kind == FindingKind::race;
    if (!isOfKernel || location.place.site != noSite || location.place.hostStack[0] != 0) continue;
    location = {call, phrase("in a kernel that this call launches")};
    finding.kernel = kernel.name.substr(0, kernel.name.find('<'));
    if (finding.kind == FindingKind::outOfBounds) {
      finding.help = phrase("check that every range and count in the call fits its array, the output's too");
      finding.advice.clear();
    }
  }
}

// Returns the launches that the kernel has made.
std::vector<ChildLaunch> runLaunch(Device& device, Job& job, Launch launch, const Place& place) {
  MemoryMap& memory = device.gpu.memory;
  for (const KernelParameter& parameter : reversed(launch.kernel->parameters)) {
    const DataType* type = parameter.source.type;
    if (type != nullptr && type->bytes <= parameter.bytes)
      nameBuffers(memory, &launch.arguments[parameter.offset], *type, parameter.source.name);
  }
  const std::vector<Allocation*> passed = buffersPassed(memory, launch);
  for (Allocation* buffer : passed) lookForUnsetWords(*buffer);
  launch.device = job.work.device;
  launch.peers = job.peers;
  launch.mayOverlap = job.mayOverlap;
  launch.clockAtStart = job.id << 20;
  if (device.gpu.debugLink != nullptr) device.gpu.debugLink->launchStarts();
  if (device.gpu.valueHistory != nullptr) device.gpu.valueHistory->launchStarts(launch);
  KnownLaunch& known = device.repeats.run(launch, passed);
  const LaunchResult& result = known.result;
  std::vector<Finding> findings = result.findings;
  dropOldRecords(device);
  job.footprint.insert(job.footprint.end(), result.footprint.begin(), result.footprint.end());
  std::erase_if(findings, isRaceInsideLibrary);
  // A call that has failed to make an object has been reported, so the kernel that needs the object is not.
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::invalidCall && device.reporter.errorCount() != 0;
  });
  for (Finding& finding : findings) placeLibraryCodeAt(place, *launch.kernel, finding);
  if (!result.output.empty()) device.progress.clear();

  if (!result.output.empty() && !device.isExiting) {
    device.host.print(result.output);
  } else if (!result.output.empty()) {
    findings.push_back(
        {FindingKind::missingSync,
         Severity::error,
         phrase("the program ends without waiting for {}, so what it prints is lost", launch.kernel->name),
         {{place, phrase("launched here")}},
         phrase("a launch returns at once: call cudaDeviceSynchronize() before the program ends")});
  }
  if (std::ranges::count(findings, Severity::error, &Finding::severity) != 0) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->faultReported = true;
  }
  if (device.clock && !result.trace.sample.empty()) device.clock->timeKernel(job, launch, known);
  device.reporter.reportLaunch(launch, result, job.stream);
  device.queue.report(std::move(findings));
  device.stickyErrors[job.work.device] = errorFor(result.fault);
  return result.children;
}

}  // namespace

operation::FindKernel::Result Device::handle(const operation::FindKernel& find) {
  const SourceUnit* unit = modules.unit(find.module, find.device);
  const std::optional<KernelId> id = unit != nullptr ? modules.findKernel(*unit, find.name) : std::nullopt;
  if (!id && unit != nullptr && unit->isModule) failOnUnknownKernel(*this, *unit, find);
  if (!id) failOnWhatIsNoKernel(*this, find.place);
  const Kernel& kernel = *modules.kernel(*id).checked;
  operation::FindKernel::Result found{*id, {}, kernel.staticSharedBytes, kernel.maxThreads, kernel.registers};
  for (const KernelParameter& parameter : kernel.parameters)
    found.parameters.push_back({parameter.offset, parameter.bytes});
  return found;
}

void prepare(Device& device, Job& job, const KernelWork& kernel) {
  const Launch launch = launchOf(device, kernel);
  MemoryMap& memory = device.gpu.memory;
  try {
    checkLaunch(device, job.work.place, launch, kernel.dynamicSharedLimit);
  } catch (const ApiError&) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->faultReported = true;
    throw;
  }
  job.kind = JobKind::kernel;
  job.name = launch.kernel->name;
  job.hostRanges = hostRangesOf(memory, launch);
  recordArguments(device, launch);
}

// CUDA promises only that a kernel's children run at some time before the next work in its stream. Here they run after
// it, one by one, and each is followed by its own children.
void perform(Device& device, Job& job, const KernelWork& kernel) {
  std::vector<std::pair<ChildLaunch, int>> pending;  // With their depths. The last one runs first.
  const auto runAndPushChildren = [&](Launch launch, const Place& place, int depth) {
    std::vector<ChildLaunch> children = runLaunch(device, job, std::move(launch), place);
    std::ranges::stable_sort(children, {}, &ChildLaunch::isTail);
    for (ChildLaunch& child : reversed(children)) pending.emplace_back(std::move(child), depth + 1);
  };
  runAndPushChildren(launchOf(device, kernel), job.work.place, 0);
  while (!pending.empty() && device.stickyErrors[job.work.device] == cudaSuccess) {
    const auto [child, depth] = std::move(pending.back());
    pending.pop_back();
    if (depth > deepestLaunch) {
      device.queue.report({{FindingKind::hang,
                            Severity::error,
                            phrase("kernels launch kernels, more than {} deep", deepestLaunch),
                            {{{child.site}, phrase("launched here")}},
                            phrase("stop the recursion when the work is small enough")}});
      device.stickyErrors[job.work.device] = cudaErrorLaunchFailure;
    } else if (std::optional<Launch> launch = launchOf(device, child)) {
      runAndPushChildren(std::move(*launch), {child.site}, depth);
    }
  }
}

}  // namespace gpulab::sim
