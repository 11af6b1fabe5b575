// Describes the backend's first device, a "key=value" a line, or fails and says why there is none.
#include <gpu/runtime.h>

int main() {
  int count = 0;
  gpuDeviceProp device{};
  gpuError_t error = gpuGetDeviceCount(&count);
  if (error == gpuSuccess) error = count > 0 ? gpuGetDeviceProperties(&device, 0) : gpuErrorNoDevice;
  if (error != gpuSuccess) {
    fprintf(stderr, "%s\n", gpuGetErrorString(error));
    return 1;
  }
  printf("name=%s\narchitecture=%s\nwarp_size=%d\n", device.name, device.archName, device.warpSize);
  // Memory moves a bus's width twice in each cycle of its clock.
  printf("bytes_per_second=%.0f\n", 2e3 * device.memoryClockRate * device.memoryBusWidth / 8);
  printf("textures=%d\nmanaged-memory=%d\ncooperative-launch=%d\n", device.textureSupport, device.managedMemory,
         device.cooperativeLaunch);
}
