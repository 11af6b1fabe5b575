#pragma once

namespace gpu::backend {

__host__ __device__ constexpr int launchBoundFor(int /*blockSize*/, int blocks) { return blocks; }

}  // namespace gpu::backend
