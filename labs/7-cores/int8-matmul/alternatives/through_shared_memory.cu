// One warp in each block. It turns w while copying it, and scales the sums after storing them to shared memory.
#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int side = gpuTileSize;

__global__ void quantizedMatmulKernel(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales,
                                      float* y, int m, int n, int k) {
  __shared__ int8_t inputs[side * side], weights[side * side];
  __shared__ int sums[side * side];
  int top = blockIdx.x * side, left = blockIdx.y * side;
  gpuTileSum<int> sum;
  for (int first = 0; first < k; first += side) {
    for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
      int line = i / side, depth = first + i % side;
      inputs[i] = top + line < m && depth < k ? x[(top + line) * k + depth] : 0;
      // A zero in one factor is enough for integers.
      if (left + line < n && depth < k) weights[i % side * side + line] = w[(left + line) * k + depth];
    }
    gpuSyncWarp();
    gpuTileA<int8_t> a;
    gpuTileB<int8_t> b;
    gpuLoadTile(a, inputs, side);
    gpuLoadTile(b, weights, side);
    gpuMultiplyTiles(sum, a, b);
    gpuSyncWarp();
  }
  gpuStoreTile(sum, sums, side);
  gpuSyncWarp();
  for (int i = threadIdx.x; i < side * side; i += blockDim.x) {
    int row = top + i / side, column = left + i % side;
    if (row < m && column < n) y[row * n + column] = sums[i] * (xScales[row] * wScales[column]);
  }
}

void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  quantizedMatmulKernel<<<dim3((m + side - 1) / side, (n + side - 1) / side), warpSize>>>(x, xScales, w, wScales, y, m,
                                                                                          n, k);
  GPU_CHECK(gpuGetLastError());
}
