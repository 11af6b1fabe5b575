// What `gpulab bench` compares with on NVIDIA.
#include <gpu/gpu.h>

#include <cub/device/device_histogram.cuh>

#include "lab.h"

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  int count = static_cast<int>(n);     // Every benchmark's size fits, and CUB is fastest with 32-bit offsets.
  size_t needed = 0;
  GPU_CHECK(cub::DeviceHistogram::HistogramEven(nullptr, needed, bytes, counts, bins + 1, 0, bins, count));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(cub::DeviceHistogram::HistogramEven(workspace.data(), needed, bytes, counts, bins + 1, 0, bins, count));
}
