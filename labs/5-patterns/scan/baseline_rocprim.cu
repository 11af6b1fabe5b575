// What `gpulab bench` compares with on AMD.
#include <gpu/gpu.h>

#include <rocprim/rocprim.hpp>

#include "lab.h"

void prefixSum(const unsigned* in, unsigned* out, int n, unsigned*) {
  static gpu::Buffer<char> workspace;  // Allocated while warming up, so that it is not timed.
  size_t needed = 0;
  GPU_CHECK(rocprim::inclusive_scan(nullptr, needed, in, out, n, rocprim::plus<unsigned>()));
  if (workspace.size() < needed) workspace = gpu::Buffer<char>(needed);
  GPU_CHECK(rocprim::inclusive_scan(workspace.data(), needed, in, out, n, rocprim::plus<unsigned>()));
}
