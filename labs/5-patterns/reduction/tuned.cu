// A sum does one addition for every four bytes, so all that matters is reading at the memory's full speed.
#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 1024;

// Each thread reads this many float4s, 16 bytes a load, and issues them all before it needs the first. The shuffles,
// the barrier and the atomic are then paid once for thousands of values.
constexpr int loadsPerThread = 6;
constexpr int quadsPerBlock = blockSize * loadsPerThread;

// Lane 0 gets the sum over its warp.
__device__ float warpSum(float value) {
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) value += gpuShflDown(value, distance);
  return value;
}

// Thread 0 gets the sum over its block.
__device__ float blockSum(float value) {
  __shared__ float warpSums[blockSize / gpuMinWarpSize];
  int lane = threadIdx.x % gpuWarpSize();
  int warp = threadIdx.x / gpuWarpSize();

  value = warpSum(value);
  if (lane == 0) warpSums[warp] = value;
  __syncthreads();
  return warp == 0 ? warpSum(lane < blockSize / gpuWarpSize() ? warpSums[lane] : 0) : 0;
}

__global__ void __launch_bounds__(blockSize) reduceKernel(const float* __restrict__ values, float* sum, int n) {
  const float4* quads = reinterpret_cast<const float4*>(values);
  int quadCount = n / 4;

  float4 loaded[loadsPerThread];
#pragma unroll
  for (int load = 0; load < loadsPerThread; ++load) {
    int i = blockIdx.x * quadsPerBlock + load * blockSize + threadIdx.x;
    loaded[load] = i < quadCount ? quads[i] : make_float4(0, 0, 0, 0);
  }
  float total = 0;
#pragma unroll
  for (float4 quad : loaded) total += (quad.x + quad.y) + (quad.z + quad.w);

  // Up to three values at the end belong to no float4.
  if (blockIdx.x == 0 && int(threadIdx.x) < n % 4) total += values[quadCount * 4 + threadIdx.x];

  total = blockSum(total);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

void reduceSum(const float* values, float* sum, int n) {
  GPU_CHECK(gpuMemsetAsync(sum, 0, sizeof(float)));
  reduceKernel<<<n / 4 / quadsPerBlock + 1, blockSize>>>(values, sum, n);
  GPU_CHECK(gpuGetLastError());
}
