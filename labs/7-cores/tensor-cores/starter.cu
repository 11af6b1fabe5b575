// This gives the right answer, and never touches a tensor core.
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int panelSize = 2 * gpuTileSize;

// A square piece of a matrix. The spare columns keep the rows of a tile in different banks.
constexpr int panelStride = panelSize + 8;
using Panel = gpuHalf[panelSize][panelStride];

// The whole block copies a panel. What lies beyond the matrix becomes zero, which adds nothing to a sum.
__device__ void copyPanel(Panel& panel, const gpuHalf* matrix, int rows, int columns, int firstRow, int firstColumn) {
  for (int i = threadIdx.x; i < panelSize * panelSize; i += blockDim.x) {
    int row = firstRow + i / panelSize;
    int column = firstColumn + i % panelSize;
    bool inside = row < rows && column < columns;
    panel[i / panelSize][i % panelSize] = inside ? matrix[row * columns + column] : gpuFloatToHalf(0);
  }
}

// a is m x k, b is k x n, c is m x n. Each block makes one panel of c.
__global__ void matmulKernel(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k) {
  __shared__ Panel panelOfA, panelOfB;
  int blockRow = blockIdx.y * panelSize;
  int blockColumn = blockIdx.x * panelSize;

  // TODO: here each thread makes one element of the panel. Let each warp make one tile of it, in a gpuTileSum.
  int y = threadIdx.x / panelSize;
  int x = threadIdx.x % panelSize;
  float sum = 0;
  for (int first = 0; first < k; first += panelSize) {
    copyPanel(panelOfA, a, m, k, blockRow, first);
    copyPanel(panelOfB, b, k, n, first, blockColumn);
    __syncthreads();

    // TODO: load tiles from the panels, and multiply those.
    for (int depth = 0; depth < panelSize; ++depth) {
      sum += gpuHalfToFloat(panelOfA[y][depth]) * gpuHalfToFloat(panelOfB[depth][x]);
    }
    __syncthreads();
  }

  // TODO: store the part of the tile that lies inside c.
  if (blockRow + y < m && blockColumn + x < n) c[(blockRow + y) * n + blockColumn + x] = sum;
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* scratch) {
  // TODO: a block needs one warp for each tile. Ask the device how many threads a warp has.
  dim3 grid((n + panelSize - 1) / panelSize, (m + panelSize - 1) / panelSize);
  matmulKernel<<<grid, panelSize * panelSize>>>(a, b, c, m, n, k);
  GPU_CHECK(gpuGetLastError());
}
