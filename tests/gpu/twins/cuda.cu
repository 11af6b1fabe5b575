// The kernels of layer.cu, in plain CUDA.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

static __device__ int laneId() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

extern "C" {

__global__ void reduceKernel(const float* values, float* sum) {
  float value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = 32 / 2; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
}

__global__ void shuffleKernel(int* whole, double* wide) {
  int value = whole[threadIdx.x];
  value += __shfl_up_sync(0xffffffff, value, 1);
  value += __shfl_xor_sync(0xffffffff, value, 4, 16);
  whole[threadIdx.x] = value;
  wide[threadIdx.x] = __shfl_sync(0xffffffff, wide[threadIdx.x], 3);
}

__global__ void compactKernel(const int* in, int* out) {
  int value = in[threadIdx.x];
  unsigned kept = __ballot_sync(0xffffffff, value > 0);
  unsigned below = (1u << laneId()) - 1;
  if (value > 0) out[__popc(kept & below)] = value;
}

__global__ void voteKernel(int* values) {
  int value = values[threadIdx.x];
  if (__any_sync(0xffffffff, value < 0)) value += 1;
  if (__all_sync(0xffffffff, value < 9)) value *= 3;
  values[threadIdx.x] = value;
}

__global__ void warpBarrierKernel(float* values) {
  __shared__ float staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncwarp();
  values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

__global__ void convertKernel(__half* halves, __nv_bfloat16* brains) {
  float sum = __half2float(halves[threadIdx.x]) + __bfloat162float(brains[threadIdx.x]);
  halves[threadIdx.x] = __float2half(sum);
  brains[threadIdx.x] = __float2bfloat16(sum);
}

__global__ void textureKernel(cudaTextureObject_t texture, float* out) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0.5f);
}

}  // extern "C"
