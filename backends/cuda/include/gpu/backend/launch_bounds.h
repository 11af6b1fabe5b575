#pragma once

namespace gpu::backend {

__host__ __device__ constexpr int launchBoundFor(int /*blockSize*/, int blocks, size_t /*sharedBytes*/) {
  return blocks;
}

}  // namespace gpu::backend
