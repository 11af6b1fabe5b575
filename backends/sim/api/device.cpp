// Errors, and the device as a whole.
#include <fmt/core.h>

#include "api/make_work.h"

using namespace gpulab::sim;

namespace {

void describeLimits(const DeviceProfile& profile, cudaDeviceProp& device) {
  device.totalGlobalMem = profile.memoryBytes;
  device.totalConstMem = 64 << 10;
  device.memPitch = INT32_MAX;
  device.textureAlignment = device.surfaceAlignment = 512;
  device.texturePitchAlignment = 32;
  device.sharedMemPerBlock = profile.defaultSharedBytes;
  device.sharedMemPerBlockOptin = profile.optInSharedBytes;
  device.sharedMemPerMultiprocessor = profile.sharedBytes;
  device.reservedSharedMemPerBlock = profile.reservedSharedBytes;
  device.regsPerBlock = 65536;
  device.regsPerMultiprocessor = profile.registers;
  device.maxThreadsPerBlock = device.maxThreadsDim[0] = device.maxThreadsDim[1] = maxBlockThreads;
  device.maxThreadsDim[2] = profile.isAmd ? maxBlockThreads : maxBlockDepth;
  device.maxGridSize[0] = maxGridWidth;
  device.maxGridSize[1] = device.maxGridSize[2] = maxGridHeight;
  device.maxThreadsPerMultiProcessor = profile.maxThreads;
  device.maxBlocksPerMultiProcessor = profile.maxBlocks;
  if (!profile.isAmd && profile.major >= 8) {
    device.persistingL2CacheMaxSize = profile.l2Bytes / 8 * 5;
    device.accessPolicyMaxWindowSize = (128 << 20) - 4096;
  }
  device.maxTexture1D = device.maxTexture2D[0] = device.maxTexture2DLinear[0] = 131072;
  device.maxTexture2D[1] = device.maxTexture2DLinear[1] = 65536;
  device.maxTexture2DLinear[2] = 2097120;
  device.maxTexture1DLinear = 1 << 28;
  std::ranges::fill(device.maxTexture3D, 16384);
  device.maxTexture1DLayered[0] = device.maxTexture2DLayered[0] = device.maxTexture2DLayered[1] = 32768;
  device.maxTexture1DLayered[1] = device.maxTexture2DLayered[2] = 2048;
}

cudaDeviceProp describeDevice(const DeviceProfile& profile, int number) {
  cudaDeviceProp device{};
  device.pciBusID = device.multiGpuBoardGroupID = number;
  device.uuid.bytes[0] = static_cast<char>(number);
  fmt::format("{} (simulated)", profile.name).copy(device.name, sizeof device.name - 1);
  profile.architecture.copy(device.gcnArchName, sizeof device.gcnArchName - 1);
  device.major = profile.major;
  device.minor = profile.minor;
  device.multiProcessorCount = profile.multiprocessors;
  device.warpSize = profile.warpSize;
  device.clockRate = profile.clockKilohertz;
  device.memoryClockRate = profile.memoryClockKilohertz;
  device.memoryBusWidth = profile.memoryBusBits;
  device.l2CacheSize = profile.l2Bytes;
  device.asyncEngineCount = profile.copyEngines;
  device.singleToDoublePrecisionPerfRatio = profile.isAmd ? 1 : profile.minor == 0 ? 2 : profile.major == 7 ? 32 : 64;
  describeLimits(profile, device);
  for (int* feature :
       {&device.deviceOverlap, &device.concurrentKernels, &device.streamPrioritiesSupported, &device.cooperativeLaunch,
        &device.globalL1CacheSupported, &device.localL1CacheSupported, &device.canMapHostMemory,
        &device.unifiedAddressing, &device.managedMemory, &device.concurrentManagedAccess,
        &device.hostRegisterSupported, &device.computePreemptionSupported, &device.canUseHostPointerForRegisteredMem,
        &device.memoryPoolsSupported}) {
    *feature = 1;
  }
  return device;
}

int attributeOf(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
#define GPULAB_ATTRIBUTE(name, number, field, driverName) \
  if (attribute == cudaDevAttr##name) return static_cast<int>(device.field);
#include "gpulab_sim/runtime_attributes.inc"
  throw ApiError{cudaErrorInvalidValue};
}

// Only the heap has a limit in the simulator. The others are only remembered.
std::size_t accessLimit(Runtime& runtime, cudaLimit limit, std::optional<std::uint64_t> newValue) {
  auto& remembered = runtime.context().limits;
  require(static_cast<std::size_t>(limit) < remembered.size(), cudaErrorUnsupportedLimit);
  if (limit == cudaLimitMallocHeapSize)
    return runtime.device(operation::Query{Runtime::currentDevice, newValue}).heapLimit;
  return remembered[limit] = newValue.value_or(remembered[limit]);
}

// A program that picks a second device without counting them needs more than the one that is simulated by default.
void selectDevice(Runtime& runtime, int device) {
  if (device >= runtime.deviceCount && device < mostDevices) {
    runtime.device(operation::Report{
        FindingKind::wrongDevice, gpulab::phrase("there is no device {}", device),
        gpulab::phrase("this fails with {}", errorName(cudaErrorInvalidDevice)),
        gpulab::phrase("count the devices with cudaGetDeviceCount; to simulate more, run with --devices {}",
                       device + 1),
        currentHostPlace(), true});
  }
  runtime.requireDevice(device);
  Runtime::currentDevice = device;
}

cudaError_t setPeerAccess(int peer, bool isEnabled) {
  return runApiCall([&](Runtime& runtime) {
    runtime.device(operation::SetPeerAccess{Runtime::currentDevice, peer, isEnabled});
  });
}

template <class Value, class Get>
cudaError_t answer(Value* value, int device, Get get) {
  return runApiCall(
      [&](Runtime& runtime) {
        runtime.requireDevice(device);
        require(value != nullptr);
        *value = get(runtime);
      },
      AfterFault::works);
}

}  // namespace

cudaError_t cudaPeekAtLastError() {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  runtime.unseenFailures.clear();
  return runtime.stickyError() != cudaSuccess ? runtime.stickyError() : Runtime::lastError;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  Runtime::lastError = cudaSuccess;
  return error;
}

cudaError_t gpulabSimExchangeLastError(cudaError_t error) { return std::exchange(Runtime::lastError, error); }

const char* cudaGetErrorName(cudaError_t error) { return errorName(error); }

const char* cudaGetErrorString(cudaError_t error) { return errorText(error); }

cudaError_t cudaGetDeviceCount(int* count) {
  return answer(count, 0, [](Runtime& runtime) { return runtime.deviceCount; });
}

cudaError_t cudaGetDevice(int* device) {
  return answer(device, 0, [](Runtime&) { return Runtime::currentDevice; });
}

cudaError_t cudaSetDevice(int device) {
  return runApiCall([&](Runtime& runtime) { selectDevice(runtime, device); }, AfterFault::works);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return runApiCall([&](Runtime& runtime) { runtime.context().flags = flags; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(flags, 0, [](Runtime& runtime) { return runtime.context().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return answer(canAccess, device, [&](Runtime& runtime) {
    runtime.requireDevice(peer);
    return static_cast<int>(peer != device && peerLinkBytesPerSecond(runtime.profile) > 0);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) { return setPeerAccess(peer, true); }
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return setPeerAccess(peer, false); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer(properties, device, [&](Runtime& runtime) { return describeDevice(runtime.profile, device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(value, device,
                [&](Runtime& runtime) { return attributeOf(describeDevice(runtime.profile, device), attribute); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return answer(value, 0, [&](Runtime& runtime) { return accessLimit(runtime, limit, std::nullopt); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return runApiCall([&](Runtime& runtime) { accessLimit(runtime, limit, value); });
}

cudaError_t cudaDeviceSynchronize() {
  return runApiCall([](Runtime& runtime) { runtime.synchronizeDevice(); });
}

cudaError_t cudaDeviceReset() {
  return runApiCall(
      [](Runtime& runtime) {
        runtime.device(operation::Reset{Runtime::currentDevice, currentHostPlace()});
        const auto isOnThisDevice = [](const auto& entry) { return entry.second.device == Runtime::currentDevice; };
        std::erase_if(runtime.streams.objects, isOnThisDevice);
        std::erase_if(runtime.events.objects, isOnThisDevice);
        std::erase_if(runtime.arrays.objects,
                      [&](const auto& array) { return !bufferAt(runtime, array.second.texels); });
        Runtime::lastError = cudaSuccess;
      },
      AfterFault::works);
}
