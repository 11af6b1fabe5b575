// Memory pools, and the allocations that are ordered in a stream.
#include <algorithm>

#include "api/make_work.h"
#include "base/utility/round_up.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

constexpr std::uint64_t reservationBytes = 32 << 20;  // A pool takes memory from its device in pieces of this size.
constexpr std::uint64_t poolOfGraphs = 1;

MemoryPool& poolBehind(Runtime& runtime, cudaMemPool_t pool) {
  return runtime.lookUp(runtime.pools, pool, translatable("memory pool"));
}

void trim(MemoryPool& pool, std::uint64_t keptBytes) {
  std::uint64_t& reserved = pool.attributes[cudaMemPoolAttrReservedMemCurrent];
  reserved = roundUp(std::max(pool.usedBytes, std::min(reserved, keptBytes)), reservationBytes);
}

void noteAllocation(MemoryPool& pool, Address buffer, std::uint64_t bytes) {
  pool.usedBytes += pool.buffers[buffer] = bytes;
  trim(pool, UINT64_MAX);
  auto& values = pool.attributes;
  values[cudaMemPoolAttrUsedMemHigh] = std::max(values[cudaMemPoolAttrUsedMemHigh], pool.usedBytes);
  values[cudaMemPoolAttrReservedMemHigh] =
      std::max(values[cudaMemPoolAttrReservedMemHigh], values[cudaMemPoolAttrReservedMemCurrent]);
}

operation::Allocate requestFrom(const MemoryPool& pool, std::uint64_t id, std::size_t bytes) {
  return {.bytes = bytes,
          .place = currentHostPlace(),
          .device = pool.device,
          .pool = id,
          .poolPeers = pool.peers,
          .isForGraph = id == poolOfGraphs};
}

void allocateInStream(Runtime& runtime, void** pointer, size_t bytes, cudaMemPool_t handle, Stream& stream) {
  MemoryPool& pool = poolBehind(runtime, handle);
  require(pointer != nullptr);
  *pointer = nullptr;
  if (bytes == 0) return;
  const bool isInGraph = stream.progress.isCapturing();
  // If memory is short, run the stream's pending frees first. CUDA's memory pool would reuse those buffers.
  if (!isInGraph && bytes > runtime.device(operation::Query{pool.device}).freeBytes) runtime.synchronize(stream);
  const Address buffer = runtime.device(requestFrom(pool, isInGraph ? poolOfGraphs : addressOf(handle), bytes));
  if (!isInGraph) noteAllocation(pool, buffer, bytes);
  *pointer = reinterpret_cast<void*>(buffer);
  // The buffer exists from this point of its stream on, so other streams must wait for that too.
  runtime.submit(stream, {LifetimeWork{buffer, false, isInGraph}, currentHostPlace()});
}

// The first attributes are of type int, and the others have 64 bits.
std::size_t bytesOfAttribute(cudaMemPoolAttr attribute, const void* value) {
  require(value != nullptr && attribute >= cudaMemPoolReuseFollowEventDependencies &&
          attribute <= cudaMemPoolAttrUsedMemHigh);
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(std::uint64_t);
}

cudaError_t giveDevicesPool(cudaMemPool_t* pool, int device, cudaMemPool_t DeviceContext::*which) {
  return runApiCall([&](Runtime& runtime) {
    runtime.requireDevice(device);
    *pool = runtime.contexts[device].*which;
  });
}

}  // namespace

namespace gpulab::sim {

void grantAccess(Runtime& runtime, MemoryPool& pool, const cudaMemAccessDesc& access) {
  runtime.requireDevice(access.location.id);
  require(access.location.id == pool.device || peerLinkBytesPerSecond(runtime.profile) > 0, cudaErrorInvalidDevice);
  const DeviceSet device = deviceBit(access.location.id);
  pool.peers = access.flags == cudaMemAccessFlagsProtNone ? pool.peers & ~device : pool.peers | device;
}

Address allocateForGraph(Runtime& runtime, const MemoryPool& pool, std::size_t bytes) {
  return runtime.device(requestFrom(pool, poolOfGraphs, bytes));
}

void returnToPool(Runtime& runtime, Address buffer) {
  for (auto& [handle, pool] : runtime.pools.objects) {
    const auto returned = pool.buffers.extract(buffer);
    if (returned.empty()) continue;
    pool.usedBytes -= returned.mapped();
    trim(pool, pool.attributes[cudaMemPoolAttrReleaseThreshold]);
  }
}

}  // namespace gpulab::sim

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    Stream& target = runtime.stream(stream);
    allocateInStream(runtime, pointer, bytes, runtime.contexts[target.device].currentPool, target);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) { allocateInStream(runtime, pointer, bytes, pool, runtime.stream(stream)); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    Stream& target = runtime.stream(stream);
    runtime.submit(target, {LifetimeWork{addressOf(pointer), true, target.progress.isCapturing()}, currentHostPlace()});
    returnToPool(runtime, addressOf(pointer));
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return runApiCall([&](Runtime& runtime) {
    require(pool != nullptr && properties != nullptr && properties->allocType == cudaMemAllocationTypePinned &&
            properties->location.type == cudaMemLocationTypeDevice);
    runtime.requireDevice(properties->location.id);
    *pool = runtime.pools.add({properties->location.id});
  });
}

// Its buffers stay valid until they are freed.
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return runApiCall([&](Runtime& runtime) {
    DeviceContext& owner = runtime.contexts[poolBehind(runtime, pool).device];
    require(pool != owner.defaultPool);
    if (owner.currentPool == pool) owner.currentPool = owner.defaultPool;
    runtime.pools.objects.erase(pool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return giveDevicesPool(pool, device, &DeviceContext::defaultPool);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return giveDevicesPool(pool, device, &DeviceContext::currentPool);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return runApiCall([&](Runtime& runtime) {
    require(poolBehind(runtime, pool).device == device);
    runtime.contexts[device].currentPool = pool;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return runApiCall([&](Runtime& runtime) {
    MemoryPool& asked = poolBehind(runtime, pool);
    asked.attributes[cudaMemPoolAttrUsedMemCurrent] = asked.usedBytes;
    const std::size_t bytes = bytesOfAttribute(attribute, value);
    std::memcpy(value, &asked.attributes[attribute], bytes);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return runApiCall([&](Runtime& runtime) {
    require(attribute != cudaMemPoolAttrReservedMemCurrent && attribute != cudaMemPoolAttrUsedMemCurrent);
    const std::size_t bytes = bytesOfAttribute(attribute, value);
    std::memcpy(&poolBehind(runtime, pool).attributes[attribute], value, bytes);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return runApiCall([&](Runtime& runtime) {
    runtime.requireDevice(location->id);
    const MemoryPool& asked = poolBehind(runtime, pool);
    const bool hasAccess = ((asked.peers | deviceBit(asked.device)) & deviceBit(location->id)) != 0;
    *flags = hasAccess ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return runApiCall([&](Runtime& runtime) {
    MemoryPool& shared = poolBehind(runtime, pool);
    for (const cudaMemAccessDesc& access : std::span(accesses, count)) grantAccess(runtime, shared, access);
    runtime.device(operation::SharePool{addressOf(pool), shared.peers});
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes) {
  return runApiCall([&](Runtime& runtime) { trim(poolBehind(runtime, pool), keptBytes); });
}
