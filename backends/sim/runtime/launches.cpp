// Launches: their checks, and what happens around a kernel when it runs.
#include <fmt/core.h>

#include <algorithm>

#include "base/language/language.h"
#include "checks/describe.h"
#include "ptx/reversed.h"
#include "runtime/make_work.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostGuardedBuffers = 256;

std::string describeExtent(const Index3& extent) {
  return fmt::format("({}, {}, {})", extent[0], extent[1], extent[2]);
}

void checkShape(Runtime& runtime, const Launch& launch) {
  const auto fail = [&](std::string message, std::string help) {
    // As CUDA 13 does on an H200. HIP, and CUDA before 13, have a code of their own for it.
    runtime.fail(runtime.device.profile.isAmd ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue,
                 FindingKind::InvalidLaunch, std::move(message), std::move(help));
  };
  const auto [gridX, gridY, gridZ] = launch.grid;
  if (gridX == 0 || gridY == 0 || gridZ == 0) {
    fail(tr("the grid {} has no blocks", describeExtent(launch.grid)),
         tr("round up, with (n + threads - 1) / threads, and skip the launch when n is 0"));
  }
  if (std::ranges::max(launch.block) > maxBlockThreads || volume(launch.block) > maxBlockThreads ||
      volume(launch.block) == 0) {
    fail(tr("the block {} has {} threads, and must have 1 to {}", describeExtent(launch.block), volume(launch.block),
            maxBlockThreads),
         tr("use more blocks of fewer threads, such as 256; the order is <<<blocks, threads>>>"));
  }
  if (launch.block[2] > maxBlockDepth && !runtime.device.profile.isAmd) {
    fail(tr("the block {} is deeper than the limit of {}", describeExtent(launch.block), maxBlockDepth),
         tr("put the long side of the block in x"));
  }
  if (gridX > maxGridWidth || gridY > maxGridHeight || gridZ > maxGridHeight) {
    fail(tr("the grid {} is beyond the limit of ({}, {}, {})", describeExtent(launch.grid), maxGridWidth, maxGridHeight,
            maxGridHeight),
         tr("put the long side of the grid in x, or let each block loop; a negative size also ends up here"));
  }
}

void checkResources(Runtime& runtime, const Launch& launch, std::size_t dynamicLimit) {
  const DeviceProfile& profile = runtime.device.profile;
  const Kernel& kernel = *launch.kernel;
  const auto threads = static_cast<int>(volume(launch.block));
  if (kernel.maxThreads != 0 && volume(launch.block) > kernel.maxThreads) {
    runtime.fail(
        cudaErrorInvalidValue, FindingKind::InvalidLaunch,
        tr("the block has {} threads, but {} has __launch_bounds__({})", threads, kernel.name, kernel.maxThreads),
        tr("launch no more threads than the bound, or raise it"));
  }
  if (kernel.staticSharedBytes > static_cast<std::size_t>(profile.defaultSharedBytes)) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidLaunch,
                 tr("{} declares {} bytes of shared memory, and the limit is {}", kernel.name, kernel.staticSharedBytes,
                    profile.defaultSharedBytes),
                 tr("use smaller tiles; a GPU's compiler refuses this kernel, and only dynamic shared memory can go "
                    "beyond the limit"));
  }
  if (launch.dynamicSharedBytes > dynamicLimit) {
    runtime.fail(cudaErrorInvalidValue, FindingKind::InvalidLaunch,
                 tr("the launch asks for {} bytes of dynamic shared memory, and may have {}", launch.dynamicSharedBytes,
                    dynamicLimit),
                 tr("ask for less, or raise the limit first with cudaFuncSetAttribute and "
                    "cudaFuncAttributeMaxDynamicSharedMemorySize"),
                 {{tr("this device can give a block at most {} bytes", profile.optInSharedBytes)}});
  }
  if (kernel.ptxas != nullptr && !profile.isAmd &&
      computeOccupancy(profile, threads, kernel.ptxas->registers, 0).blocks == 0) {
    runtime.fail(cudaErrorLaunchOutOfResources, FindingKind::InvalidLaunch,
                 tr("{} threads of {} registers each do not fit in the {} registers of an SM", threads,
                    kernel.ptxas->registers, profile.registers),
                 tr("launch smaller blocks, or tell the compiler the block's size with __launch_bounds__"));
  }
  const Occupancy occupancy =
      computeOccupancy(profile, threads, kernel.registers, kernel.staticSharedBytes + launch.dynamicSharedBytes);
  const std::uint64_t resident = occupancy.blocks * profile.multiprocessors;
  if (launch.cooperative && volume(launch.grid) > resident) {
    runtime.fail(
        cudaErrorCooperativeLaunchTooLarge, FindingKind::InvalidLaunch,
        tr("a cooperative launch has {} blocks, and only {} can be resident at once", volume(launch.grid), resident),
        tr("size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each block loop"));
  }
}

// Every word of the arguments that points into a buffer, whatever its type: a lambda's captures have none that we know.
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
    usesManaged |= buffer->kind == MemoryKind::Managed;
  }
  // Managed structures point to each other. Host-visible buffers sort before the device's.
  std::size_t seen = 0;
  for (const auto& [address, buffer] : memory.all()) {
    if (!usesManaged || !buffer.isHostVisible() || ++seen > mostGuardedBuffers) break;
    if (buffer.kind == MemoryKind::Managed && !buffer.freed) ranges.push_back({address, buffer.bytes, true});
  }
  return ranges;
}

// Findings call a buffer by the parameter that points to it, and count in its elements.
void nameBuffers(MemoryMap& memory, const std::byte* value, const DataType& type, const std::string& name) {
  for (const DataType::Member& member : reversed(type.members)) {
    nameBuffers(memory, value + member.offset, *member.type, member.name.empty() ? name : name + "." + member.name);
  }
  if (type.kind != DataType::Kind::Pointer) return;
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

void performLaunch(Runtime& runtime, Job& job, Launch launch) {
  MemoryMap& memory = runtime.device.memory;
  for (const KernelParameter& parameter : reversed(launch.kernel->parameters)) {
    const DataType* type = parameter.source.type;
    if (type != nullptr && type->bytes <= parameter.bytes)
      nameBuffers(memory, &launch.arguments[parameter.offset], *type, parameter.source.name);
  }
  launch.mayOverlap = job.mayOverlap;
  launch.clockAtStart = job.id << 20;
  LaunchResult result = runKernel(runtime.device, launch);
  job.footprint = std::move(result.footprint);

  if (!runtime.isExiting) {
    std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    if (!result.output.empty()) std::fflush(stdout);
  } else if (!result.output.empty()) {
    result.findings.push_back(
        {FindingKind::MissingSync,
         Severity::Error,
         tr("the program ends without waiting for {}, so what it prints is lost", launch.kernel->name),
         {{job.work.place, tr("launched here")}},
         tr("a launch returns at once: call cudaDeviceSynchronize() before the program ends")});
  }
  if (std::ranges::count(result.findings, Severity::Error, &Finding::severity) != 0) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->excused = true;
  }
  runtime.reporter.reportLaunch(launch, result, job.stream);
  runtime.queue.report(std::move(result.findings));
  runtime.setStickyError(errorFor(result.fault));
}

}  // namespace

RegisteredKernel& kernelBehind(Runtime& runtime, const void* stub) {
  RegisteredKernel* registered = runtime.registry.kernel(stub);
  if (registered == nullptr ||
      runtime.device.program.kernel(*registered->unit, registered->name, Build::Checked) == nullptr) {
    runtime.fail(cudaErrorInvalidDeviceFunction, FindingKind::InvalidLaunch,
                 tr("this is not a kernel that was compiled for the device"),
                 tr("pass a __global__ function, and do not hide it or its launch behind #ifndef __CUDA_ARCH__"));
  }
  return *registered;
}

const Kernel& checkedKernel(Runtime& runtime, const RegisteredKernel& registered) {
  return *runtime.device.program.kernel(*registered.unit, registered.name, Build::Checked);
}

std::size_t dynamicSharedLimit(Runtime& runtime, const RegisteredKernel& registered) {
  const std::size_t allowed = runtime.device.profile.defaultSharedBytes;
  return registered.maxDynamicSharedBytes.value_or(
      allowed - std::min(allowed, checkedKernel(runtime, registered).staticSharedBytes));
}

Work makeLaunch(Runtime& runtime, const cudaKernelNodeParams& request, std::size_t sharedBytes, bool cooperative) {
  const RegisteredKernel& registered = kernelBehind(runtime, request.func);
  Launch launch;
  launch.kernel = &checkedKernel(runtime, registered);
  if (runtime.device.settings.counters) {
    launch.optimizedKernel = runtime.device.program.kernel(*registered.unit, registered.name, Build::Optimized);
  }
  launch.grid = {request.gridDim.x, request.gridDim.y, request.gridDim.z};
  launch.block = {request.blockDim.x, request.blockDim.y, request.blockDim.z};
  launch.dynamicSharedBytes = sharedBytes;
  launch.cooperative = cooperative;
  launch.arguments.resize(launch.kernel->parameterBytes + sizeof(std::uint64_t));  // They are read in whole words.
  require(request.kernelParams != nullptr || launch.kernel->parameters.empty());
  void** argument = request.kernelParams;
  for (const KernelParameter& parameter : launch.kernel->parameters) {
    std::memcpy(&launch.arguments[parameter.offset], *argument++, parameter.bytes);
  }
  MemoryMap& memory = runtime.device.memory;
  try {
    checkShape(runtime, launch);
    checkResources(runtime, launch, dynamicSharedLimit(runtime, registered));
  } catch (const ApiError&) {
    for (Allocation* buffer : buffersPassed(memory, launch)) buffer->excused = true;
    throw;
  }
  return {WorkKind::Kernel, launch.kernel->name, currentHostPlace(),
          [&runtime, launch](Job& job) { performLaunch(runtime, job, launch); }, hostRangesOf(memory, launch)};
}

}  // namespace gpulab::sim
