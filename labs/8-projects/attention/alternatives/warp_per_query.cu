// No tiles and no shared memory: a warp takes one query, and each lane one key of a batch and then a few columns.
#include <gpu/gpu.h>
#include <gpu/half.h>

#include "lab.h"

__global__ void attentionKernel(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int tokens) {
  size_t head = size_t(blockIdx.y) * tokens * headSize, row = head + blockIdx.x * headSize;
  int lane = threadIdx.x, lanes = gpuWarpSize();
  float largest = -INFINITY, total = 0, low = 0, high = 0;
  for (int first = 0; first < tokens; first += lanes) {
    float score = first + lane < tokens ? 0 : -INFINITY;
    const gpuHalf* key = k + head + min(first + lane, tokens - 1) * headSize;
    for (int i = 0; i < headSize; ++i) score += gpuHalfToFloat(q[row + i]) * gpuHalfToFloat(key[i]) / 8;
    float top = fmaxf(largest, score);
    for (int bit = 1; bit < lanes; bit *= 2) top = fmaxf(top, gpuShflXor(top, bit));
    float shrink = expf(largest - top), own = expf(score - top);
    largest = top, total *= shrink, low *= shrink, high *= shrink;
    for (int i = 0; i < min(lanes, tokens - first); ++i) {
      float weight = gpuShfl(own, i);
      const gpuHalf* value = v + head + (first + i) * headSize;
      total += weight;
      low += weight * gpuHalfToFloat(value[lane]);
      if (lanes < headSize) high += weight * gpuHalfToFloat(value[lanes + lane]);
    }
  }
  out[row + lane] = gpuFloatToHalf(low / total);
  if (lanes < headSize) out[row + lanes + lane] = gpuFloatToHalf(high / total);
}

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  int warpSize;
  GPU_CHECK(gpuDeviceGetAttribute(&warpSize, gpuDevAttrWarpSize, 0));
  attentionKernel<<<dim3(tokens, heads), warpSize>>>(q, k, v, out, tokens);
  GPU_CHECK(gpuGetLastError());
}
