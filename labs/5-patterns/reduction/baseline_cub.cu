// What `gpulab bench` compares with on NVIDIA.
#include <gpu/gpu.h>

#include <cub/device/device_reduce.cuh>

#include "lab.h"

void reduceSum(const float* values, float* sum, int n) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t bytes = 0;
  GPU_CHECK(cub::DeviceReduce::Sum(nullptr, bytes, values, sum, n));
  if (workspace.size() < bytes) workspace = gpu::Buffer<char>(bytes);
  GPU_CHECK(cub::DeviceReduce::Sum(workspace.data(), bytes, values, sum, n));
}
