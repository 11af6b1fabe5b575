// Prints the peak FP32 FLOP/s of this GPU, measured with multiply-adds: the horizontal line of a roofline plot. We have
// to measure it, because no device property gives the number of cores.
#include <gpu/gpu.h>

constexpr int blockSize = 256;
constexpr int blocksPerSm = 32;
constexpr int chains = 16;  // Independent of each other, so that no thread waits for a result.
constexpr int steps = 4096;
constexpr int runs = 10;

__global__ void multiplyAddKernel(float* out, float factor) {
  float values[chains];
  for (int chain = 0; chain < chains; ++chain) values[chain] = threadIdx.x + chain;
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    for (float& value : values) value = fmaf(value, factor, 1);
  }
  float sum = 0;
  for (float value : values) sum += value;
  out[blockIdx.x * blockSize + threadIdx.x] = sum;
}

int main() {
  gpuDeviceProp device{};
  GPU_CHECK(gpuGetDeviceProperties(&device, 0));
  int blocks = device.multiProcessorCount * blocksPerSm;
  gpu::Buffer<float> out(blocks * blockSize);
  gpu::Timer timer;
  double best = 0;
  for (int run = 0; run < runs; ++run) {
    timer.start();
    multiplyAddKernel<<<blocks, blockSize>>>(out.data(), -0.999f);
    GPU_CHECK(gpuGetLastError());
    best = fmax(best, 2e3 * chains * steps * out.size() / timer.stop());
  }
  printf("%.0f\n", best);
}
