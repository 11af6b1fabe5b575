// Errors, and the device as a whole.
#include <fmt/core.h>

#include "api/runtime.h"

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
  device.maxTexture1D = device.maxTexture2D[0] = device.maxTexture2DLinear[0] = 131072;
  device.maxTexture2D[1] = device.maxTexture2DLinear[1] = 65536;
  device.maxTexture2DLinear[2] = 2097120;
  device.maxTexture1DLinear = 1 << 28;
  std::ranges::fill(device.maxTexture3D, 16384);
  device.maxTexture1DLayered[0] = device.maxTexture2DLayered[0] = device.maxTexture2DLayered[1] = 32768;
  device.maxTexture1DLayered[1] = device.maxTexture2DLayered[2] = 2048;
}

cudaDeviceProp describeDevice(const DeviceProfile& profile) {
  cudaDeviceProp device{};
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
#define GPULAB_ATTRIBUTE(name, number, field) \
  if (attribute == cudaDevAttr##name) return static_cast<int>(device.field);
#include "gpulab_sim/runtime_attributes.inc"
  throw ApiError{cudaErrorInvalidValue};
}

// The simulator's stack and printf buffer grow as needed, so their limits are only remembered.
std::size_t accessLimit(Runtime& runtime, cudaLimit limit, std::optional<std::uint64_t> newValue) {
  static std::array<std::size_t, 2> remembered{1024, 1 << 20};
  require(limit >= cudaLimitStackSize && limit <= cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
  if (limit == cudaLimitMallocHeapSize) return runtime.device(operation::Query{newValue}).heapLimit;
  return remembered[limit] = newValue.value_or(remembered[limit]);
}

template <class Value, class Get>
cudaError_t answer(Value* value, int device, Get get) {
  return runApiCall(
      [&](Runtime& runtime) {
        require(device == 0, cudaErrorInvalidDevice);
        require(value != nullptr);
        *value = get(runtime);
      },
      AfterFault::works);
}

}  // namespace

cudaError_t cudaPeekAtLastError() {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  return runtime.stickyError() != cudaSuccess ? runtime.stickyError() : Runtime::lastError;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  Runtime::lastError = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return errorName(error); }

const char* cudaGetErrorString(cudaError_t error) { return errorText(error); }

cudaError_t cudaGetDeviceCount(int* count) {
  return answer(count, 0, [](Runtime&) { return 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return answer(device, 0, [](Runtime&) { return 0; });
}

cudaError_t cudaSetDevice(int device) {
  return runApiCall([&](Runtime&) { require(device == 0, cudaErrorInvalidDevice); }, AfterFault::works);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return answer(properties, device, [](Runtime& runtime) { return describeDevice(runtime.profile); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(value, device,
                [&](Runtime& runtime) { return attributeOf(describeDevice(runtime.profile), attribute); });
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
        runtime.device(operation::Reset{currentHostPlace()});
        runtime.streams.objects.clear();
        runtime.events.objects.clear();
        runtime.arrays.objects.clear();
        Runtime::lastError = cudaSuccess;
      },
      AfterFault::works);
}
