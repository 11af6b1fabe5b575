// What `gpulab bench` compares with on NVIDIA.
#include <gpu/gpu.h>

#include <cub/device/device_radix_sort.cuh>

#include "lab.h"

void sortKeys(const unsigned* in, unsigned* out, int n, unsigned*) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(cub::DeviceRadixSort::SortKeys(nullptr, needed, in, out, n));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(cub::DeviceRadixSort::SortKeys(workspace.data(), needed, in, out, n));
}
