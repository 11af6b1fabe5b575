// What `gpulab bench` compares with on AMD.
#include <gpu/gpu.h>

#include <rocprim/rocprim.hpp>

#include "lab.h"

void sortKeys(const unsigned* in, unsigned* out, int n, unsigned*) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(rocprim::radix_sort_keys(nullptr, needed, in, out, n));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(rocprim::radix_sort_keys(workspace.data(), needed, in, out, n));
}
