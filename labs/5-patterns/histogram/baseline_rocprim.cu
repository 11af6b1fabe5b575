// What `gpulab bench` compares with on AMD.
#include <gpu/gpu.h>

#include <rocprim/rocprim.hpp>

#include "lab.h"

void histogram(const unsigned char* bytes, unsigned* counts, size_t n) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(rocprim::histogram_even(nullptr, needed, bytes, n, counts, bins + 1, 0, bins));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(rocprim::histogram_even(workspace.data(), needed, bytes, n, counts, bins + 1, 0, bins));
}
