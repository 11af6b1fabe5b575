// What `gpulab bench` compares with on NVIDIA: two batched products by cuBLAS, with a softmax between them. The scores
// are halves, their rows are aligned, and the softmax reads and writes each just once: only the fusing is missing.
#include <cublas_v2.h>
#include <gpu/gpu.h>
#include <stdio.h>
#include <stdlib.h>

#include "lab.h"

constexpr int blockSize = 128;
constexpr int pairsPerChunk = 4;
constexpr int chunkSize = 2 * pairsPerChunk;
constexpr int rowAlignment = 64;

struct __align__(16) Chunk {
  gpuHalf2 pairs[pairsPerChunk];
};

template <typename Combine>
__device__ float acrossBlock(float value, float* ofWarps, Combine combine) {
  for (int bit = 1; bit < gpuWarpSize(); bit *= 2) value = combine(value, gpuShflXor(value, bit));
  if (gpuLaneId() == 0) ofWarps[threadIdx.x / gpuWarpSize()] = value;
  __syncthreads();
  value = ofWarps[0];
  for (int warp = 1; warp < blockSize / gpuWarpSize(); ++warp) value = combine(value, ofWarps[warp]);
  return value;
}

// A block holds one row in its registers.
template <int chunksPerThread>
__global__ void __launch_bounds__(blockSize) softmaxKernel(gpuHalf* scores, int tokens, int stride) {
  __shared__ float largestOfWarps[blockSize / gpuMinWarpSize], totalsOfWarps[blockSize / gpuMinWarpSize];
  uint4* row = reinterpret_cast<uint4*>(scores + size_t(blockIdx.x) * stride);
  union {
    uint4 words;
    Chunk chunk;
  } own[chunksPerThread] = {};
#pragma unroll
  for (int i = 0; i < chunksPerThread; ++i) {
    if ((i * blockSize + threadIdx.x) * chunkSize < tokens) own[i].words = row[i * blockSize + threadIdx.x];
  }

  float values[chunksPerThread][chunkSize], largest = -INFINITY, total = 0;
#pragma unroll
  for (int i = 0; i < chunksPerThread; ++i) {
    int left = tokens - int(i * blockSize + threadIdx.x) * chunkSize;
#pragma unroll
    for (int j = 0; j < chunkSize; ++j) {
      gpuHalf2 pair = own[i].chunk.pairs[j / 2];
      values[i][j] = j < left ? gpuHalfToFloat(j % 2 == 0 ? pair.x : pair.y) : -INFINITY;
      largest = fmaxf(largest, values[i][j]);
    }
  }
  largest = acrossBlock(largest, largestOfWarps, [](float a, float b) { return fmaxf(a, b); });
#pragma unroll
  for (auto& chunk : values) {
#pragma unroll
    for (float& value : chunk) total += value = __expf(value - largest);
  }
  float share = 1 / acrossBlock(total, totalsOfWarps, [](float a, float b) { return a + b; });

#pragma unroll
  for (int i = 0; i < chunksPerThread; ++i) {
#pragma unroll
    for (int j = 0; j < pairsPerChunk; ++j) {
      own[i].chunk.pairs[j] = __floats2half2_rn(values[i][2 * j] * share, values[i][2 * j + 1] * share);
    }
    if ((i * blockSize + threadIdx.x) * chunkSize < tokens) row[i * blockSize + threadIdx.x] = own[i].words;
  }
}

static void require(bool succeeded, const char* what) {
  if (succeeded) return;
  fprintf(stderr, "the baseline failed: %s\n", what);
  exit(EXIT_FAILURE);
}

static void require(cublasStatus_t status) { require(status == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(status)); }

void attention(const gpuHalf* q, const gpuHalf* k, const gpuHalf* v, gpuHalf* out, int heads, int tokens) {
  require(tokens <= 4 * blockSize * chunkSize, "its softmax holds rows of up to 4096 scores");
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));
  // Kept from call to call, so that no allocation is timed.
  static auto& scores = *new gpu::Buffer<gpuHalf>;
  int stride = (tokens + rowAlignment - 1) / rowAlignment * rowAlignment;
  size_t perHead = size_t(tokens) * headSize, scoresPerHead = size_t(tokens) * stride;
  if (scores.size() < heads * scoresPerHead) scores = gpu::Buffer<gpuHalf>(heads * scoresPerHead);

  // cuBLAS stores matrices column by column, so it sees the transposes: scores' = k * q', and out' = v' * scores'.
  const float scale = 1 / sqrtf(headSize), one = 1, zero = 0;
  require(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, tokens, tokens, headSize, &scale, k, CUDA_R_16F,
                                     headSize, perHead, q, CUDA_R_16F, headSize, perHead, &zero, scores.data(),
                                     CUDA_R_16F, stride, scoresPerHead, heads, CUBLAS_COMPUTE_32F,
                                     CUBLAS_GEMM_DEFAULT));
  auto softmax = tokens <= blockSize * chunkSize ? softmaxKernel<1> : softmaxKernel<4>;
  softmax<<<heads * tokens, blockSize>>>(scores.data(), tokens, stride);
  require(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, headSize, tokens, tokens, &one, v, CUDA_R_16F,
                                     headSize, perHead, scores.data(), CUDA_R_16F, stride, scoresPerHead, &zero, out,
                                     CUDA_R_16F, headSize, perHead, heads, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}
