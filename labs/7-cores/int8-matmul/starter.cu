#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int warpsAcross = 2;
constexpr int panelRows = warpsAcross * gpuTileSize;

// x is m x k, w is n x k, y is m x n. Each block makes panelRows x panelRows elements of y, and each warp one tile.
__global__ void quantizedMatmulKernel(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales,
                                      float* y, int m, int n, int k) {
  // TODO: step along k. Copy a panel of x and one of w to shared memory, with zeros beyond their edges.
  // TODO: multiply their tiles into a gpuTileSum<int>. Mind which way round w is stored.
  // TODO: let each lane scale the sums that it holds, and write those that lie inside y.
}

void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((n + panelRows - 1) / panelRows, (m + panelRows - 1) / panelRows);
  quantizedMatmulKernel<<<grid, warpsAcross * warpsAcross * warpSize>>>(x, xScales, w, wScales, y, m, n, k);
  GPU_CHECK(gpuGetLastError());
}
