// Launching kernels, and asking about them.
#include "runtime/make_work.h"

using namespace gpulab::sim;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes;
  cudaStream_t stream;
};

// A stack, since a kernel's argument may be a call that launches another. It has no destructor, so that it outlives
// the program's static objects.
thread_local std::array<Configuration, 16> configurations;
thread_local std::size_t configurationCount = 0;

cudaError_t launch(const void* kernel, const Configuration& shape, void** arguments, bool cooperative) {
  return runApiCall([&](Runtime& runtime) {
    const cudaKernelNodeParams request{const_cast<void*>(kernel), shape.grid, shape.block, 0, arguments, nullptr};
    runtime.submit(runtime.stream(shape.stream), makeLaunch(runtime, request, shape.sharedBytes, cooperative));
  });
}

}  // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  configurations[configurationCount++ % configurations.size()] = {grid, block, sharedBytes, stream};
  return 0;
}

extern "C" [[gnu::visibility("default")]] unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                                              size_t* sharedBytes,
                                                                              cudaStream_t* stream) {
  const Configuration shape = configurationCount == 0 ? Configuration{{0}, {0}, 0, nullptr}
                                                      : configurations[--configurationCount % configurations.size()];
  *grid = shape.grid;
  *block = shape.block;
  *sharedBytes = shape.sharedBytes;
  *stream = shape.stream;
  return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, true);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return runApiCall([&](Runtime& runtime) {
    require(attributes != nullptr);
    const RegisteredKernel& registered = kernelBehind(runtime, kernel);
    const Kernel& checked = checkedKernel(runtime, registered);
    const DeviceProfile& profile = runtime.device.profile;
    *attributes = {};
    attributes->sharedSizeBytes = checked.staticSharedBytes;
    attributes->maxThreadsPerBlock = checked.maxThreads != 0 ? static_cast<int>(checked.maxThreads) : maxBlockThreads;
    attributes->numRegs = checked.registers;
    attributes->ptxVersion = attributes->binaryVersion = 10 * profile.major + profile.minor;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamicSharedLimit(runtime, registered));
    attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return runApiCall([&](Runtime& runtime) {
    RegisteredKernel& registered = kernelBehind(runtime, kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return require(value >= -1 && value <= 100);
    const auto staticBytes = static_cast<int>(checkedKernel(runtime, registered).staticSharedBytes);
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
            value <= runtime.device.profile.optInSharedBytes - staticBytes);
    registered.maxDynamicSharedBytes = value;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int blockSize,
                                                          size_t sharedBytes) {
  return runApiCall([&](Runtime& runtime) {
    require(blocks != nullptr && blockSize > 0);
    const RegisteredKernel& registered = kernelBehind(runtime, kernel);
    const Kernel& checked = checkedKernel(runtime, registered);
    const bool fits = sharedBytes <= dynamicSharedLimit(runtime, registered);
    *blocks = fits ? computeOccupancy(runtime.device.profile, blockSize, checked.registers,
                                      checked.staticSharedBytes + sharedBytes)
                         .blocks
                   : 0;
  });
}
