// What `gpulab bench` compares with on NVIDIA.
#include <gpu/gpu.h>

#include <cub/device/device_scan.cuh>

#include "lab.h"

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned*) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(cub::DeviceScan::InclusiveSum(nullptr, needed, in, out, n));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(cub::DeviceScan::InclusiveSum(workspace.data(), needed, in, out, n));
}
