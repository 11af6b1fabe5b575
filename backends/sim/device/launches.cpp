// Launches: their checks, and what happens around a kernel when it runs.
#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/language/phrase.h"
#include "base/utility/reversed.h"
#include "device/device.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostGuardedBuffers = 256;

std::string describeExtent(const Index3& extent) {
  return fmt::format("({}, {}, {})", extent[0], extent[1], extent[2]);
}

void checkShape(Device& device, const Place& call, const Launch& launch) {
  const auto fail = [&](Phrase message, Phrase help) {
    // CUDA 13 returns cudaErrorInvalidValue on an H200. HIP and earlier CUDA versions return the other code.
    device.fail(call, device.gpu.profile.isAmd ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                FindingKind::invalidLaunch, std::move(message), std::move(help));
  };
  const auto [gridX, gridY, gridZ] = launch.grid;
  if (gridX == 0 || gridY == 0 || gridZ == 0) {
    fail(phrase("the grid {} has no blocks", describeExtent(launch.grid)),
         phrase("round up, with (n + threads - 1) / threads, and skip the launch when n is 0"));
  }
  if (std::ranges::max(launch.block) > maxBlockThreads || volume(launch.block) > maxBlockThreads ||
      volume(launch.block) == 0) {
    fail(phrase("the block {} has {} threads, and must have 1 to {}", describeExtent(launch.block),
                volume(launch.block), maxBlockThreads),
         phrase("use more blocks of fewer threads, such as 256; the order is <<<blocks, threads>>>"));
  }
  if (launch.block[2] > maxBlockDepth && !device.gpu.profile.isAmd) {
    fail(phrase("the block {} is deeper than the limit of {}", describeExtent(launch.block), maxBlockDepth),
         phrase("put the long side of the block in x"));
  }
  if (gridX > maxGridWidth || gridY > maxGridHeight || gridZ > maxGridHeight) {
    fail(phrase("the grid {} is beyond the limit of ({}, {}, {})", describeExtent(launch.grid), maxGridWidth,
                maxGridHeight, maxGridHeight),
         phrase("put the long side of the grid in x, or let each block loop; a negative size also ends up here"));
  }
}

void checkResources(Device& device, const Place& call, const Launch& launch, std::size_t dynamicLimit) {
  const DeviceProfile& profile = device.gpu.profile;
  const Kernel& kernel = *launch.kernel;
  const auto threads = static_cast<int>(volume(launch.block));
  if (kernel.maxThreads != 0 && volume(launch.block) > kernel.maxThreads) {
    device.fail(
        call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
        phrase("the block has {} threads, but {} has __launch_bounds__({})", threads, kernel.name, kernel.maxThreads),
        phrase("launch no more threads than the bound, or raise it"));
  }
  if (kernel.staticSharedBytes > static_cast<std::size_t>(profile.defaultSharedBytes)) {
    device.fail(call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
                phrase("{} declares {} bytes of shared memory, and the limit is {}", kernel.name,
                       kernel.staticSharedBytes, profile.defaultSharedBytes),
                phrase("use smaller tiles; a GPU's compiler refuses this kernel, and only dynamic shared memory can go "
                       "beyond the limit"));
  }
  if (launch.dynamicSharedBytes > dynamicLimit) {
    device.fail(call, cudaErrorInvalidValue, FindingKind::invalidLaunch,
                phrase("the launch asks for {} bytes of dynamic shared memory, and may have {}",
                       launch.dynamicSharedBytes, dynamicLimit),
                phrase("ask for less, or raise the limit first with cudaFuncSetAttribute and "
                       "cudaFuncAttributeMaxDynamicSharedMemorySize"),
                {{phrase("this device can give a block at most {} bytes", profile.optInSharedBytes)}});
  }
  if (kernel.ptxas != nullptr && !profile.isAmd &&
      computeOccupancy(profile, threads, kernel.ptxas->registers, 0).blocks == 0) {
    device.fail(call, cudaErrorLaunchOutOfResources, FindingKind::invalidLaunch,
                phrase("{} threads of {} registers each do not fit in the {} registers of an SM", threads,
                       kernel.ptxas->registers, profile.registers),
                phrase("launch smaller blocks, or tell the compiler the block's size with __launch_bounds__"));
  }
  const Occupancy occupancy =
      computeOccupancy(profile, threads, kernel.registers, kernel.staticSharedBytes + launch.dynamicSharedBytes);
  const std::uint64_t resident = occupancy.blocks * profile.multiprocessors;
  if (launch.cooperative && volume(launch.grid) > resident) {
    device.fail(call, cudaErrorCooperativeLaunchTooLarge, FindingKind::invalidLaunch,
                phrase("a cooperative launch has {} blocks, and only {} can be resident at once", volume(launch.grid),
                       resident),
                phrase("size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each block loop"));
  }
}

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

}  // namespace

operation::FindKernel::Result Device::handle(const operation::FindKernel& find) {
  const SourceUnit* unit = modules.unit(find.module);
  const std::optional<KernelId> id = unit != nullptr ? modules.findKernel(*unit, find.name) : std::nullopt;
  if (!id && unit != nullptr && unit->isModule) failOnUnknownKernel(*this, *unit, find);
  if (!id) {
    fail(find.place, cudaErrorInvalidDeviceFunction, FindingKind::invalidLaunch,
         phrase("this is not a kernel that was compiled for the device"),
         phrase("pass a __global__ function, and do not hide it or its launch behind #ifndef __CUDA_ARCH__"));
  }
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
    checkShape(device, job.work.place, launch);
    checkResources(device, job.work.place, launch,
                   std::min<std::uint64_t>(kernel.dynamicSharedLimit, device.gpu.profile.optInSharedBytes));
  } catch (const ApiError&) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->faultReported = true;
    throw;
  }
  job.kind = JobKind::kernel;
  job.name = launch.kernel->name;
  job.hostRanges = hostRangesOf(memory, launch);
  recordArguments(device, launch);
}

void perform(Device& device, Job& job, const KernelWork& kernel) {
  Launch launch = launchOf(device, kernel);
  MemoryMap& memory = device.gpu.memory;
  for (const KernelParameter& parameter : reversed(launch.kernel->parameters)) {
    const DataType* type = parameter.source.type;
    if (type != nullptr && type->bytes <= parameter.bytes)
      nameBuffers(memory, &launch.arguments[parameter.offset], *type, parameter.source.name);
  }
  launch.mayOverlap = job.mayOverlap;
  launch.clockAtStart = job.id << 20;
  KnownLaunch& known = device.repeats.run(launch, buffersPassed(memory, launch));
  const LaunchResult& result = known.result;
  std::vector<Finding> findings = result.findings;
  dropOldRecords(device);
  job.footprint = result.footprint;

  if (!result.output.empty() && !device.isExiting) {
    device.host.print(result.output);
  } else if (!result.output.empty()) {
    findings.push_back(
        {FindingKind::missingSync,
         Severity::error,
         phrase("the program ends without waiting for {}, so what it prints is lost", launch.kernel->name),
         {{job.work.place, phrase("launched here")}},
         phrase("a launch returns at once: call cudaDeviceSynchronize() before the program ends")});
  }
  if (std::ranges::count(findings, Severity::error, &Finding::severity) != 0) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->faultReported = true;
  }
  if (device.clock && !result.trace.sample.empty()) device.clock->timeKernel(job, launch, known);
  device.reporter.reportLaunch(launch, result, job.stream);
  device.queue.report(std::move(findings));
  device.stickyError = errorFor(result.fault);
}

}  // namespace gpulab::sim
