#pragma once

#include <gpu/runtime.h>
// The backend's part needs the runtime first.
#include <gpu/backend/launch_bounds.h>

// The second argument of __launch_bounds__ that leaves registers for `blocks` blocks on each SM:
//   __global__ void __launch_bounds__(256, gpuMinBlocks(256, 2)) kernel();
// CUDA counts that argument in blocks, but HIP counts it in waves for each SIMD unit.
__host__ __device__ constexpr int gpuMinBlocks(int blockSize, int blocks) {
  return gpu::backend::launchBoundFor(blockSize, blocks);
}
