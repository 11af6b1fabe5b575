// What `gpulab bench` compares with on AMD.
#include <gpu/gpu.h>

#include <rocprim/rocprim.hpp>

#include "lab.h"

void reduceSum(const float* values, float* sum, int n) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(rocprim::reduce(nullptr, needed, values, sum, 0.0f, n, rocprim::plus<float>()));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(rocprim::reduce(workspace.data(), needed, values, sum, 0.0f, n, rocprim::plus<float>()));
}
