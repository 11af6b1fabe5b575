// What `gpulab bench` compares with: tiles in shared memory, and ordinary integer arithmetic.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int tileSize = 16;

__global__ void quantizedMatmulKernel(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales,
                                      float* y, int m, int n, int k) {
  __shared__ int inputs[tileSize][tileSize], weights[tileSize][tileSize + 1];
  int row = blockIdx.y * tileSize + threadIdx.y;
  int column = blockIdx.x * tileSize + threadIdx.x;
  int rowOfW = blockIdx.x * tileSize + threadIdx.y;
  int sum = 0;
  for (int first = 0; first < k; first += tileSize) {
    int depth = first + threadIdx.x;
    inputs[threadIdx.y][threadIdx.x] = row < m && depth < k ? x[row * k + depth] : 0;
    weights[threadIdx.y][threadIdx.x] = rowOfW < n && depth < k ? w[rowOfW * k + depth] : 0;
    __syncthreads();
    for (int i = 0; i < tileSize; ++i) sum += inputs[threadIdx.y][i] * weights[threadIdx.x][i];
    __syncthreads();
  }
  if (row < m && column < n) y[row * n + column] = sum * xScales[row] * wScales[column];
}

void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k) {
  dim3 grid((n + tileSize - 1) / tileSize, (m + tileSize - 1) / tileSize);
  quantizedMatmulKernel<<<grid, dim3(tileSize, tileSize)>>>(x, xScales, w, wScales, y, m, n, k);
  GPU_CHECK(gpuGetLastError());
}
