// One warp for each tile, straight from global memory. What does not fill a tile is done with ordinary arithmetic.
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

__global__ void matmulKernel(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k) {
  int firstRow = blockIdx.y * gpuTileSize, firstColumn = blockIdx.x * gpuTileSize;
  bool whole = firstRow + gpuTileSize <= m && firstColumn + gpuTileSize <= n;
  gpuTileSum<float> sum;
  int done = 0;
  for (; whole && done + gpuTileSize <= k; done += gpuTileSize) {
    gpuTileA<gpuHalf> left;
    gpuTileB<gpuHalf> right;
    gpuLoadTile(left, a + firstRow * k + done, k);
    gpuLoadTile(right, b + done * n + firstColumn, n);
    gpuMultiplyTiles(sum, left, right);
  }
  for (int i = 0; i < gpuTileRowsPerLane(); ++i) {
    for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
      int row = firstRow + gpuTileRow(i), column = firstColumn + gpuTileColumn(j);
      if (row >= m || column >= n) continue;
      float total = sum.values[i][j];
      for (int d = done; d < k; ++d) total += gpuHalfToFloat(a[row * k + d]) * gpuHalfToFloat(b[d * n + column]);
      c[row * n + column] = total;
    }
  }
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* /*scratch*/) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((n + gpuTileSize - 1) / gpuTileSize, (m + gpuTileSize - 1) / gpuTileSize);
  matmulKernel<<<grid, warpSize>>>(a, b, c, m, n, k);
  GPU_CHECK(gpuGetLastError());
}
