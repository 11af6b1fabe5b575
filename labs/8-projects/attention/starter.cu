#include <gpu/gpu.h>
#include <gpu/matrix_tile.h>

#include "lab.h"

constexpr int warpsPerBlock = 4;
constexpr int queriesPerBlock = warpsPerBlock * gpuTileSize;
constexpr int stride = headSize + 8;  // The spare columns keep the rows of a tile in different banks.

// The whole block copies `count` rows from `first` on, with zeros for those beyond the last token.
__device__ void copyRows(gpuHalf (*rows)[stride], const gpuHalf* matrix, int first, int count, int tokens) {
  for (int i = threadIdx.x; i < count * headSize; i += blockDim.x) {
    bool inside = first + i / headSize < tokens;
    rows[i / headSize][i % headSize] = inside ? matrix[first * headSize + i] : gpuFloatToHalf(0);
  }
}

// blockIdx.y is the head. Each warp takes 16 of its queries past all of its keys, 16 at a time.
__global__ void attentionKernel(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int tokens) {
  __shared__ gpuHalf queries[queriesPerBlock][stride], keys[gpuTileSize][stride], values[gpuTileSize][stride];
  size_t head = size_t(blockIdx.y) * tokens * headSize;
  int firstQuery = blockIdx.x * queriesPerBlock;
  copyRows(queries, q + head, firstQuery, queriesPerBlock, tokens);

  // TODO: keep, for each query, the largest score so far, the total of the weights, and the weighted sum of the values.
  for (int firstKey = 0; firstKey < tokens; firstKey += gpuTileSize) {
    copyRows(keys, k + head, firstKey, gpuTileSize, tokens);
    copyRows(values, v + head, firstKey, gpuTileSize, tokens);
    __syncthreads();

    // TODO: multiply this warp's queries by these keys, which gives a tile of scores.
    // TODO: turn the scores into weights, and shrink what you have kept if a row has a new largest score.
    // TODO: add the weights times these values to the sums.
    __syncthreads();  // No warp may replace the keys and values while another still reads them.
  }

  // TODO: divide the sums by the totals, and write the rows that exist.
}

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  dim3 grid((tokens + queriesPerBlock - 1) / queriesPerBlock, heads);
  attentionKernel<<<grid, warpsPerBlock * warpSize>>>(q, k, v, out, tokens);
  GPU_CHECK(gpuGetLastError());
}
