// Which elements of a 16 x 16 matrix tile a lane holds: four columns in each of its rows. With 32 lanes that is how
// NVIDIA's mma.sync spreads them, and with 64 how AMD's MFMA does.
#pragma once

#include <gpu/warp.h>

inline constexpr int gpuTileSize = 16;
inline constexpr int gpuTileColumnsPerLane = 4;
inline constexpr int gpuMaxTileRowsPerLane = 2;  // For array sizes.

__device__ __forceinline__ int gpuTileRowsPerLane() { return gpuWarpSize() == 32 ? 2 : 1; }

// This lane's row number i.
__device__ __forceinline__ int gpuTileRow(int i) {
  unsigned lane = gpuLaneId();
  return gpuWarpSize() == 32 ? lane / 4 + 8 * i : lane % 16 + 16 * i;
}

// This lane's column number j. They come in pairs: for an even j the column is even, and number j + 1 is the next one.
__device__ __forceinline__ int gpuTileColumn(int j) {
  unsigned lane = gpuLaneId();
  return gpuWarpSize() == 32 ? lane % 4 * 2 + j / 2 * 8 + j % 2 : lane / 16 * 4 + j;
}

namespace gpu::detail {

// The four lanes that share a row are this far apart.
__device__ __forceinline__ int tileLaneSpacing() { return gpuWarpSize() == 32 ? 1 : 16; }

// A tile of sums: element [i][j] lies in row gpuTileRow(i) and column gpuTileColumn(j).
template <typename Sum>
using TileSums = Sum[gpuMaxTileRowsPerLane][gpuTileColumnsPerLane];

// A factor is held by lines, which are the rows of A and the columns of B. So A, the transpose of B and the sums are
// all laid out alike. A lane's four elements of a line are packed into words.
template <typename Element>
using TileLines = unsigned[gpuMaxTileRowsPerLane][gpuTileColumnsPerLane * sizeof(Element) / sizeof(unsigned)];

}  // namespace gpu::detail
