// The kernels of cuda.cu and hip.cu, written through the layer.
#include <gpu/bfloat16.h>
#include <gpu/gpu.h>
#include <gpu/half.h>

#ifndef NEIGHBOUR  // The test changes it, to show that it can see a difference.
#define NEIGHBOUR 1
#endif

extern "C" {

__global__ void reduceKernel(const float* values, float* sum) {
  float value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = gpuWarpSize() / 2; distance > 0; distance /= 2) value += gpuShflDown(value, distance);
  if (threadIdx.x % gpuWarpSize() == 0) atomicAdd(sum, value);
}

__global__ void shuffleKernel(int* whole, double* wide) {
  int value = whole[threadIdx.x];
  value += gpuShflUp(value, NEIGHBOUR);
  value += gpuShflXor(value, 4, 16);
  whole[threadIdx.x] = value;
  wide[threadIdx.x] = gpuShfl(wide[threadIdx.x], 3);
}

__global__ void compactKernel(const int* in, int* out) {
  int value = in[threadIdx.x];
  gpuLaneMask kept = gpuBallot(value > 0);
  gpuLaneMask below = gpuLanesBelow();
  if (value > 0) out[gpuCountLanes(kept & below)] = value;
}

__global__ void voteKernel(int* values) {
  int value = values[threadIdx.x];
  if (gpuAny(value < 0)) value += 1;
  if (gpuAll(value < 9)) value *= 3;
  values[threadIdx.x] = value;
}

__global__ void warpBarrierKernel(float* values) {
  __shared__ float staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  gpuSyncWarp();
  values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

__global__ void convertKernel(gpuHalf* halves, gpuBfloat16* brains) {
  float sum = gpuHalfToFloat(halves[threadIdx.x]) + gpuBfloat16ToFloat(brains[threadIdx.x]);
  halves[threadIdx.x] = gpuFloatToHalf(sum);
  brains[threadIdx.x] = gpuFloatToBfloat16(sum);
}

__global__ void textureKernel(gpuTextureObject_t texture, float* out) {
#if GPU_HAS_TEXTURES
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0.5f);
#endif
}

}  // extern "C"
