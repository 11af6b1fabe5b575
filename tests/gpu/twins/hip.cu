// The kernels of layer.cu, in plain HIP.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

// What HIP's __syncwarp is, in the versions that have one.
static __device__ void waveBarrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

extern "C" {

__global__ void reduceKernel(const float* values, float* sum) {
  float value = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_down(value, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(sum, value);
}

__global__ void shuffleKernel(int* whole, double* wide) {
  int value = whole[threadIdx.x];
  value += __shfl_up(value, 1);
  value += __shfl_xor(value, 4, 16);
  whole[threadIdx.x] = value;
  wide[threadIdx.x] = __shfl(wide[threadIdx.x], 3);
}

__global__ void compactKernel(const int* in, int* out) {
  int value = in[threadIdx.x];
  unsigned long long kept = __ballot(value > 0);
  unsigned long long below = (1ull << __lane_id()) - 1;
  if (value > 0) out[__popcll(kept & below)] = value;
}

__global__ void voteKernel(int* values) {
  int value = values[threadIdx.x];
  if (__any(value < 0)) value += 1;
  if (__all(value < 9)) value *= 3;
  values[threadIdx.x] = value;
}

__global__ void warpBarrierKernel(float* values) {
  __shared__ float staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  waveBarrier();
  values[threadIdx.x] = staged[threadIdx.x ^ 1];
}

__global__ void convertKernel(__half* halves, hip_bfloat16* brains) {
  float sum = __half2float(halves[threadIdx.x]) + float(brains[threadIdx.x]);
  halves[threadIdx.x] = __float2half(sum);
  brains[threadIdx.x] = hip_bfloat16(sum);
}

__global__ void textureKernel(hipTextureObject_t texture, float* out) {
#if !__HIP_NO_IMAGE_SUPPORT
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0.5f);
#endif
}

}  // extern "C"
