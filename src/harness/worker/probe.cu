// Describes the backend's devices, a "key=value" a line, or fails and says why there is none.
#include <gpu/runtime.h>

static void describe(const gpuDeviceProp& device) {
  printf("name=%s\narchitecture=%s\nwarp_size=%d\n", device.name, device.archName, device.warpSize);
  printf("major=%d\nminor=%d\nmultiprocessors=%d\n", device.major, device.minor, device.multiProcessorCount);
  printf("threads_per_block=%d\nthreads_per_multiprocessor=%d\n", device.maxThreadsPerBlock,
         device.maxThreadsPerMultiProcessor);
  printf("shared_bytes_per_block=%zu\nmost_shared_bytes_per_block=%zu\n", device.sharedMemPerBlock,
         device.sharedMemPerBlockOptin);
  printf("memory_bytes=%zu\n", device.totalGlobalMem);
  // The figure that the clock implies at two transfers a cycle. On many AMD GPUs the memory is faster than that.
  printf("bytes_per_second=%.0f\n", 2e3 * device.memoryClockRate * device.memoryBusWidth / 8);
  printf("textures=%d\nmanaged-memory=%d\ncooperative-launch=%d\n", device.textureSupport, device.managedMemory,
         device.cooperativeLaunch);
}

int main() {
  int count = 0;
  gpuError_t error = gpuGetDeviceCount(&count);
  if (error == gpuSuccess && count == 0) error = gpuErrorNoDevice;
  for (int i = 0; i < count && error == gpuSuccess; ++i) {
    gpuDeviceProp device{};
    error = gpuGetDeviceProperties(&device, i);
    if (error == gpuSuccess) describe(device);
  }
  if (error == gpuSuccess) return 0;
  fprintf(stderr, "%s\n", gpuGetErrorString(error));
  return 1;
}
