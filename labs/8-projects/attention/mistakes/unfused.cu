// The right answer, by way of a matrix of scores in global memory.
#include <gpu/gpu.h>
#include <gpu/half.h>

#include "lab.h"

// In both kernels, a block makes the row of one query.
__global__ void scoresKernel(const gpuHalf* q, const gpuHalf* k, float* scores, int tokens) {
  int head = blockIdx.y, row = head * tokens + blockIdx.x;
  for (int key = threadIdx.x; key < tokens; key += blockDim.x) {
    const gpuHalf *left = q + row * headSize, *right = k + (head * tokens + key) * headSize;
    float score = 0;
    for (int i = 0; i < headSize; ++i) score += gpuHalfToFloat(left[i]) * gpuHalfToFloat(right[i]);
    scores[row * tokens + key] = score / 8;
  }
}

__global__ void averageKernel(const float* scores, const gpuHalf* v, gpuHalf* out, int tokens) {
  int head = blockIdx.y, row = head * tokens + blockIdx.x;
  float largest = -INFINITY, total = 0, sum = 0;
  for (int key = 0; key < tokens; ++key) largest = fmaxf(largest, scores[row * tokens + key]);
  for (int key = 0; key < tokens; ++key) {
    float weight = __expf(scores[row * tokens + key] - largest);
    total += weight;
    sum += weight * gpuHalfToFloat(v[(head * tokens + key) * headSize + threadIdx.x]);
  }
  out[row * headSize + threadIdx.x] = gpuFloatToHalf(sum / total);
}

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  gpu::Buffer<float> scores(size_t(heads) * tokens * tokens);
  scoresKernel<<<dim3(tokens, heads), headSize>>>(q, k, scores.data(), tokens);
  averageKernel<<<dim3(tokens, heads), headSize>>>(scores.data(), v, out, tokens);
  GPU_CHECK(gpuDeviceSynchronize());
}
