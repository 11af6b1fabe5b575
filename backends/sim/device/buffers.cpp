// Allocating and freeing, prefetches, and the memory of textures.
#include <algorithm>

#include "device/device.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

Allocation& bufferToFree(Device& device, const Place& call, Address address, bool isPinned) {
  Allocation* buffer = device.gpu.memory.nearest(address);
  const auto fail = [&](const Phrase& problem, Phrase help) {
    device.fail(call, cudaErrorInvalidValue, FindingKind::invalidFree,
                phrase("{} is given {}", isPinned ? "cudaFreeHost" : "cudaFree", problem), std::move(help),
                buffer != nullptr ? describeLifetime(*buffer, 0) : std::vector<Note>());
  };
  const char* const pairs = translatable(
      "each allocator has its own partner: malloc and free, cudaMalloc and cudaFree, cudaMallocHost and cudaFreeHost");
  if (buffer == nullptr) {
    fail(phrase("a pointer that CUDA did not allocate"), phraseOf(pairs));
  } else if (buffer->freed || buffer->freeIsQueued) {
    require(!buffer->earlyFreeReported);
    Finding finding{
        FindingKind::invalidFree,
        Severity::error,
        phrase("{} is given {}", isPinned ? "cudaFreeHost" : "cudaFree", phrase("a buffer that is already free")),
        {{call, {}}},
        phrase("free each buffer once; setting the pointer to nullptr afterwards makes a second call harmless"),
        {describeRegion(regionOf(*buffer), 0)}};
    explainFreed(finding, *buffer);
    device.fail(cudaErrorInvalidValue, std::move(finding));
  } else if (buffer->begin != address) {
    fail(phrase("a pointer that is not the start of its buffer"),
         phrase("keep the pointer that the allocation gave, and free that one"));
  } else if (buffer->isVariable ||
             (isPinned ? buffer->kind != MemoryKind::pinned
                       : buffer->kind != MemoryKind::device && buffer->kind != MemoryKind::managed)) {
    fail(phrase("memory of another kind"), phraseOf(pairs));
  }
  return *buffer;
}

Allocation& mapForHost(Device& device, const operation::Allocate& allocate) {
  // Filling a buffer takes memory for all of it, and a program may use only a little of a huge one.
  constexpr std::size_t mostUnsetBytes = 256 << 20;
  const bool startsUnset =
      device.gpu.settings.checks && !device.gpu.settings.onlyEstimates && allocate.bytes <= mostUnsetBytes;
  const HostAnswer mapping = device.host.ask(request::Map{allocate.bytes, startsUnset});
  constexpr std::uint64_t widestGuard = 1 << 30;
  const bool isUsable = device.gpu.memory.isVacant(mapping.address, allocate.bytes) &&
                        mapping.address % hostPageBytes() == 0 && mapping.guardBytes > 0 &&
                        mapping.guardBytes <= widestGuard;
  require(isUsable, cudaErrorMemoryAllocation);
  Allocation& buffer = device.host.adopt(allocate.kind, mapping.address, allocate.bytes, allocate.place);
  buffer.guardBytes = mapping.guardBytes;
  buffer.startsUnset = buffer.holdsUnset = startsUnset;
  if (startsUnset) device.host.fillOwnCopyWithUnsetPattern(buffer);
  if (allocate.kind == MemoryKind::managed && (device.gpu.settings.counters || device.clock))
    buffer.managedPages.startOnHost(allocate.bytes);
  return buffer;
}

Allocation& registerHostMemory(Device& device, const operation::Allocate& allocate) {
  require(device.gpu.isHostMemory(allocate.hostAddress));
  require(device.gpu.memory.isVacant(allocate.hostAddress, allocate.bytes), cudaErrorHostMemoryAlreadyRegistered);
  return device.host.adopt(MemoryKind::registered, allocate.hostAddress, allocate.bytes, allocate.place);
}

Allocation& bufferBehind(Device& device, const operation::Free& free) {
  if (free.kind == MemoryKind::device || free.kind == MemoryKind::pinned) {
    return bufferToFree(device, free.place, free.address, free.kind == MemoryKind::pinned);
  }
  Allocation* buffer = device.gpu.memory.containing(free.address);
  require(buffer != nullptr && buffer->kind == free.kind && !buffer->isVariable,
          free.kind == MemoryKind::registered ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
  return *buffer;
}

// The number of bytes from the first texel to the end of the last, or nothing if the texture is malformed.
std::optional<std::size_t> bytesOfTexture(const Texture& texture) {
  constexpr std::size_t longestSide = std::size_t{1} << 31;
  const auto isOneTwoOrFour = [](int number) { return number == 1 || number == 2 || number == 4; };
  const auto [width, height, depth] = texture.extent;
  std::size_t ofRows = 0;
  if (!isOneTwoOrFour(texture.channelBytes) || !isOneTwoOrFour(texture.channelCount) ||
      std::ranges::min(texture.extent) == 0 || std::ranges::max(texture.extent) >= longestSide ||
      __builtin_mul_overflow(height * depth - 1, texture.rowBytes, &ofRows) || ofRows > SIZE_MAX / 2) {
    return std::nullopt;
  }
  return ofRows + width * texture.channelBytes * texture.channelCount;
}

}  // namespace

std::size_t mostHostBytes(const Gpu& gpu) { return 4 * gpu.profile.memoryBytes; }

std::size_t freeDeviceBytes(const Gpu& gpu, int device) {
  return gpu.profile.memoryBytes - std::min(gpu.memory.bytesOnDevice(device), gpu.profile.memoryBytes);
}

void releaseBuffer(Device& device, Allocation& buffer, const Place& place) {
  device.host.detach(buffer);
  if (buffer.guardBytes != 0) device.host.ask(request::Unmap{buffer.begin, false});
  device.gpu.memory.release(buffer, place);
}

void dropOldRecords(Device& device) {
  for (const Allocation& dropped : device.gpu.memory.dropOldRecords()) {
    if (dropped.guardBytes != 0) device.host.ask(request::Unmap{dropped.begin, true});
  }
}

operation::FindBuffer::Result Device::handle(const operation::FindBuffer& find) {
  const Allocation* buffer =
      find.isSymbol ? modules.variable(find.address, find.device) : gpu.memory.containing(find.address);
  if (buffer != nullptr) return {{buffer->begin, buffer->bytes, buffer->kind, buffer->device}};
  if (!find.isSymbol) return std::nullopt;
  fail(find.place, cudaErrorInvalidSymbol, FindingKind::invalidCopy,
       phrase("the symbol is not a __device__ or __constant__ variable"),
       phrase("pass the variable itself, without & or quotes; for a pointer from cudaMalloc, use cudaMemcpy"));
}

operation::FindVariable::Result Device::handle(const operation::FindVariable& find) {
  const SourceUnit* unit = modules.unit(find.module, find.device);
  require(unit != nullptr, cudaErrorSymbolNotFound);
  // Clang mangles the name of a static variable, and NVRTC does not.
  const std::string name =
      unit->symbols.contains(find.name) ? find.name : fmt::format("_ZL{}{}", find.name.size(), find.name);
  require(unit->symbols.contains(name), cudaErrorSymbolNotFound);
  const Allocation* variable = gpu.memory.containing(unit->symbols.at(name)->address);
  require(variable != nullptr, cudaErrorSymbolNotFound);
  return {variable->begin, variable->bytes, variable->kind, variable->device};
}

Nothing Device::handle(const operation::SetPeerAccess& set) {
  requireDevice(set.peer);
  require(set.peer != set.device, cudaErrorInvalidDevice);
  require(peerLinkBytesPerSecond(gpu.profile) > 0, cudaErrorPeerAccessUnsupported);
  const bool wasEnabled = (peers[set.device] & deviceBit(set.peer)) != 0;
  require(wasEnabled != set.isEnabled, wasEnabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
  peers[set.device] ^= deviceBit(set.peer);
  return {};
}

Nothing Device::handle(const operation::SharePool& share) {
  repeats.forget();
  for (auto& [address, buffer] : gpu.memory.all()) {
    if (buffer.pool == share.pool) buffer.poolPeers = share.peers;
  }
  return {};
}

Address Device::handle(const operation::Allocate& allocate) {
  modules.link();  // As on a GPU, the start-up cost falls on the first allocation and not on the first launch.
  const bool isOnDevice = allocate.kind == MemoryKind::device || allocate.kind == MemoryKind::array;
  require(allocate.bytes != 0 && (isOnDevice || allocate.kind >= MemoryKind::managed));
  if (allocate.bytes > (isOnDevice ? freeDeviceBytes(gpu, allocate.device) : mostHostBytes(gpu))) {
    gpu.failedAllocation = {allocate.place, allocate.bytes};
    throw ApiError{cudaErrorMemoryAllocation};
  }
  try {
    Allocation& buffer = isOnDevice
                             ? gpu.memory.allocate(allocate.kind, allocate.bytes, allocate.place, allocate.device)
                         : allocate.kind == MemoryKind::registered ? registerHostMemory(*this, allocate)
                                                                   : mapForHost(*this, allocate);
    if (clock && allocate.pool == 0) clock->noteAllocation(allocate.kind, allocate.bytes, false);
    buffer.device = allocate.device;
    buffer.pool = allocate.pool;
    buffer.poolPeers = allocate.poolPeers;
    buffer.belongsToGraph = buffer.leakReported = allocate.isForGraph && isOnDevice;
    buffer.pitch = allocate.pitch;
    buffer.rowBytes = allocate.rowBytes;
    return buffer.begin;
  } catch (const std::bad_alloc&) {
    throw ApiError{cudaErrorMemoryAllocation};
  }
}

Nothing Device::handle(const operation::Free& free) {
  const Allocation& buffer = bufferBehind(*this, free);
  const int owner = buffer.device;
  // CUDA does not wait in this case. The work runs all the same, to show whether it uses the buffer.
  if (buffer.pool != 0) queue.noteHostFree(buffer, free.place);
  queue.waitForAll();
  require(stickyErrors[owner] == cudaSuccess, static_cast<cudaError_t>(stickyErrors[owner]));
  // Look the buffer up again, because a cudaFreeAsync in the queue may have freed it.
  releaseBuffer(*this, bufferBehind(*this, free), free.place);
  if (clock) clock->noteAllocation(free.kind, 0, true);
  dropOldRecords(*this);
  return {};
}

Nothing Device::handle(const operation::SetTexture& set) {
  repeats.forget();
  if (!set.texture) {
    gpu.textures.erase(set.handle);
    return {};
  }
  const std::optional<std::size_t> bytes = bytesOfTexture(*set.texture);
  const Allocation* buffer = gpu.memory.containing(set.texels);
  require(bytes && buffer != nullptr && buffer->holds(set.texels, *bytes));
  gpu.textures[set.handle] = {*set.texture, set.texels, *bytes};
  return {};
}

void prepare(Device& device, Job& job, const LifetimeWork& lifetime) {
  job.kind = lifetime.frees ? JobKind::free : JobKind::allocate;
  job.name = lifetime.frees ? translatable("call") : translatable("allocation");
  Allocation* buffer = lifetime.frees && !lifetime.isInGraph
                           ? &bufferToFree(device, job.work.place, lifetime.buffer, false)
                           : device.gpu.memory.nearest(lifetime.buffer);
  require(!lifetime.isInGraph || (buffer != nullptr && buffer->belongsToGraph && buffer->begin == lifetime.buffer));
  job.bytes = buffer != nullptr ? buffer->bytes : 0;
  if (buffer == nullptr || (lifetime.isInGraph && job.work.graphLaunch == 0)) return;
  buffer->freeIsQueued = lifetime.frees;
  if (lifetime.frees) buffer->freedAt = job.work.place;
  if (!lifetime.frees && lifetime.isInGraph && buffer->freed) device.gpu.memory.revive(*buffer);
}

// The stream-order check treats both an allocation and a free as a write of the whole buffer.
void perform(Device& device, Job& job, const LifetimeWork& lifetime) {
  Allocation* buffer = device.gpu.memory.nearest(lifetime.buffer);
  if (buffer != nullptr && buffer->freed && lifetime.isInGraph && !lifetime.frees) device.gpu.memory.revive(*buffer);
  if (buffer == nullptr || buffer->freed) return;
  if (job.mayOverlap) addRange(job.footprint, *buffer, buffer->begin, buffer->bytes, true);
  if (lifetime.frees && buffer->freeIsQueued) releaseBuffer(device, *buffer, job.work.place);
  if (!lifetime.frees && lifetime.isInGraph) {
    if (buffer->states != nullptr) buffer->states->fill(0, buffer->bytes, neverWritten);
    buffer->noteChange();
  }
}

void prepare(Device& device, Job& job, const PrefetchWork& prefetch) {
  Allocation* buffer = device.gpu.memory.containing(prefetch.begin);
  require(buffer != nullptr && buffer->kind == MemoryKind::managed && buffer->holds(prefetch.begin, prefetch.bytes));
  job.kind = JobKind::prefetch;
  job.name = translatable("prefetch");
  job.bytes = prefetch.bytes;
  if (!prefetch.toDevice || prefetch.bytes == 0 || !buffer->managedPages.areTracked()) return;
  device.queue.catchUpWithHost();
  buffer->managedPages.move(prefetch.begin - buffer->begin, prefetch.bytes, ManagedPages::Side::host,
                            ManagedPages::Side::coming);
  // Guard the pages, to detect a host access that moves one of them back to the host.
  job.hostRanges = {{prefetch.begin, prefetch.bytes, true}};
}

void perform(Device& device, Job& /*job*/, const PrefetchWork& prefetch) {
  using Side = ManagedPages::Side;
  Allocation* buffer = device.gpu.memory.containing(prefetch.begin);
  if (buffer == nullptr) return;
  buffer->managedPages.move(prefetch.begin - buffer->begin, prefetch.bytes,
                            prefetch.toDevice ? Side::coming : Side::device,
                            prefetch.toDevice ? Side::device : Side::host);
}

}  // namespace gpulab::sim
