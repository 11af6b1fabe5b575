// At 32 lanes, NVIDIA's instructions. At 64, a model of AMD's MFMA, used as the HIP backend uses the real one.
#pragma once

#include <gpu/backend/mma_instructions.h>
#include <gpu/plain/matrix_tile.h>

// So that a finding names the line of the call, even if that line computes nothing of its own.
#define GPU_TILE_FUNCTION GPULAB_DEVICE

namespace gpu::backend {

__device__ __forceinline__ void multiplyTiles(detail::TileSums<float>& sums, const detail::TileLines<gpuHalf>& a,
                                              const detail::TileLines<gpuHalf>& b) {
  if (gpuWarpSize() == 32) return mma::multiplyTiles(sums, a, b);
  asm volatile("gpulab.mfma.f32.f16 {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, {%0, %1, %2, %3};"
               : "+f"(sums[0][0]), "+f"(sums[0][1]), "+f"(sums[0][2]), "+f"(sums[0][3])
               : "r"(b[0][0]), "r"(b[0][1]), "r"(a[0][0]), "r"(a[0][1]));
}

__device__ __forceinline__ void multiplyTiles(detail::TileSums<int>& sums, const detail::TileLines<signed char>& a,
                                              const detail::TileLines<signed char>& b) {
  if (gpuWarpSize() == 32) return mma::multiplyTiles(sums, a, b);
  asm volatile("gpulab.mfma.s32.s8 {%0, %1, %2, %3}, {%4}, {%5}, {%0, %1, %2, %3};"
               : "+r"(sums[0][0]), "+r"(sums[0][1]), "+r"(sums[0][2]), "+r"(sums[0][3])
               : "r"(b[0][0]), "r"(a[0][0]));
}

template <bool isA, bool linesAreRows, typename Address>
__device__ __forceinline__ void loadSharedLines(detail::TileLines<gpuHalf>& lines, const Address& address) {
  if (gpuWarpSize() == 32) return mma::loadSharedLines<isA, linesAreRows>(lines, address);
  plain::loadSharedLines<isA, linesAreRows>(lines, address);
}

}  // namespace gpu::backend
