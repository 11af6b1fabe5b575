#include <gpu/gpu.h>
#include <math.h>

#include "lab.h"

constexpr int blockSize = 256;

enum class Combine { largest, sum };

__device__ float combine(Combine how, float a, float b) { return how == Combine::largest ? fmaxf(a, b) : a + b; }

// Every thread gets the result over the whole block.
__device__ float blockReduce(Combine how, float value) {
  __shared__ float warpResults[blockSize / gpuMinWarpSize];
  for (int bit = gpuWarpSize() / 2; bit > 0; bit /= 2) value = combine(how, value, gpuShflXor(value, bit));
  if (gpuLaneId() == 0) warpResults[threadIdx.x / gpuWarpSize()] = value;
  __syncthreads();

  value = warpResults[0];
  for (int warp = 1; warp < blockSize / gpuWarpSize(); ++warp) value = combine(how, value, warpResults[warp]);
  __syncthreads();  // The next call will write warpResults again.
  return value;
}

// Each block does one row.
__global__ void softmaxKernel(const float* in, float* out, int columns) {
  in += size_t(blockIdx.x) * columns;
  out += size_t(blockIdx.x) * columns;

  float largest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += blockSize) largest = fmaxf(largest, in[i]);
  largest = blockReduce(Combine::largest, largest);

  // No term is now above 1, so none overflows; and one is exactly 1, so the sum is not 0.
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockSize) sum += expf(in[i] - largest);
  sum = blockReduce(Combine::sum, sum);

  for (int i = threadIdx.x; i < columns; i += blockSize) out[i] = expf(in[i] - largest) / sum;
}

void softmax(const float* in, float* out, int rows, int columns) {
  softmaxKernel<<<rows, blockSize>>>(in, out, columns);
  GPU_CHECK(gpuGetLastError());
}
