#include <gpu/gpu.h>

#include "lab.h"

// Two 16-byte loads a round, a whole grid apart. __restrict__ lets the second pass the first one's store.
__global__ void scaleKernel(const float4* __restrict__ in, float4* __restrict__ out, int count, float factor) {
  auto scaled = [=](float4 v) { return make_float4(factor * v.x, factor * v.y, factor * v.z, factor * v.w); };
  int threads = gridDim.x * blockDim.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (; i + threads < count; i += 2 * threads) {
    out[i] = scaled(in[i]);
    out[i + threads] = scaled(in[i + threads]);
  }
  if (i < count) out[i] = scaled(in[i]);
}

__global__ void tailKernel(const float* in, float* out, float factor) { out[threadIdx.x] = factor * in[threadIdx.x]; }

void scale(const float* in, float* out, int n, float factor) {
  gpuDeviceProp device;
  GPU_CHECK(gpuGetDeviceProperties(&device, 0));
  scaleKernel<<<device.multiProcessorCount, device.maxThreadsPerMultiProcessor / 4>>>(
      reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out), n / 4, factor);
  if (int rest = n % 4; rest > 0) tailKernel<<<1, rest>>>(in + n - rest, out + n - rest, factor);
  GPU_CHECK(gpuGetLastError());
}
