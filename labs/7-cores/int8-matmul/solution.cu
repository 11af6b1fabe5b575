#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int warpsAcross = 2;
constexpr int panelRows = warpsAcross * gpuTileSize;
constexpr int panelDepth = 64;

// The spare columns keep the rows of a tile in different banks.
constexpr int panelStride = panelDepth + 16;
using Panel = int8_t[panelRows][panelStride];

// The whole block copies a panel of a matrix that is rows x k, with zeros beyond its edges.
__device__ void copyPanel(Panel& panel, const int8_t* matrix, int rows, int k, int firstRow, int firstColumn) {
  for (int i = threadIdx.x; i < panelRows * panelDepth; i += blockDim.x) {
    int row = firstRow + i / panelDepth;
    int column = firstColumn + i % panelDepth;
    panel[i / panelDepth][i % panelDepth] = row < rows && column < k ? matrix[row * k + column] : 0;
  }
}

// x is m x k, w is n x k, y is m x n. Each warp makes one tile of y.
__global__ void quantizedMatmulKernel(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales,
                                      float* y, int m, int n, int k) {
  __shared__ Panel inputs, weights;
  int blockRow = blockIdx.y * panelRows;
  int blockColumn = blockIdx.x * panelRows;
  int warp = threadIdx.x / gpuWarpSize();
  int warpRow = warp / warpsAcross * gpuTileSize;
  int warpColumn = warp % warpsAcross * gpuTileSize;

  gpuTileSum<int> sum;
  for (int first = 0; first < k; first += panelDepth) {
    copyPanel(inputs, x, m, k, blockRow, first);
    copyPanel(weights, w, n, k, blockColumn, first);
    __syncthreads();

    for (int depth = 0; depth < panelDepth; depth += gpuTileSize) {
      gpuTileA<int8_t> left;
      gpuTileB<int8_t> right;
      gpuLoadTile(left, &inputs[warpRow][depth], panelStride);
      gpuLoadTileTransposed(right, &weights[warpColumn][depth], panelStride);  // A row of w is a column of the factor.
      gpuMultiplyTiles(sum, left, right);
    }
    __syncthreads();
  }

  // The sums are scaled where they are, in the registers of the lanes that hold them.
  for (int i = 0; i < gpuTileRowsPerLane(); ++i) {
    for (int j = 0; j < gpuTileColumnsPerLane; ++j) {
      int row = blockRow + warpRow + gpuTileRow(i);
      int column = blockColumn + warpColumn + gpuTileColumn(j);
      if (row < m && column < n) y[row * n + column] = sum.values[i][j] * xScales[row] * wScales[column];
    }
  }
}

void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((n + panelRows - 1) / panelRows, (m + panelRows - 1) / panelRows);
  quantizedMatmulKernel<<<grid, warpsAcross * warpsAcross * warpSize>>>(x, xScales, w, wScales, y, m, n, k);
  GPU_CHECK(gpuGetLastError());
}
