// Measures the most bytes and the most FP32 operations a second that this GPU reaches, and prints both. No device
// property gives them: the number of cores is not reported, and the memory's clock means different things on each
// vendor.
#include <gpu/gpu.h>

#include <algorithm>

constexpr int blockSize = 256;
constexpr int runs = 10;

constexpr int chains = 16;  // Independent of each other, so that no thread waits for a result.
constexpr int steps = 4096;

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

constexpr int quadsPerThread = 4;
constexpr int quadsPerBlock = blockSize * quadsPerThread;

__device__ size_t quadIndex(int i) { return size_t{blockIdx.x} * quadsPerBlock + i * blockSize + threadIdx.x; }

__global__ void writeKernel(float4* quads) {
  for (int i = 0; i < quadsPerThread; ++i) quads[quadIndex(i)] = make_float4(blockIdx.x, threadIdx.x, i, 1);
}

__global__ void readKernel(float4* quads) {
  float sum = 0;
  for (int i = 0; i < quadsPerThread; ++i) {
    float4 quad = quads[quadIndex(i)];
    sum += quad.x + quad.y + quad.z + quad.w;
  }
  if (sum < 0) quads->x = sum;  // This never happens, but it keeps the compiler from removing the loads.
}

template <typename Launch>
static double bestRate(double work, Launch launch) {
  gpu::Timer timer;
  double best = 0;
  for (int run = 0; run < runs; ++run) {
    timer.start();
    launch();
    GPU_CHECK(gpuGetLastError());
    best = fmax(best, 1e3 * work / timer.stop());
  }
  return best;
}

static double bytesPerSecond() {
  constexpr size_t mostBytes = size_t{2} << 30;  // Eight times the largest cache, which is the MI300X's.
  size_t freeBytes = 0, totalBytes = 0;
  GPU_CHECK(gpuMemGetInfo(&freeBytes, &totalBytes));
  size_t blocks = std::min(mostBytes, freeBytes / 2) / (quadsPerBlock * sizeof(float4));
  gpu::Buffer<float4> quads(blocks * quadsPerBlock);
  double bytes = quads.size() * sizeof(float4);
  double writing = bestRate(bytes, [&] { writeKernel<<<blocks, blockSize>>>(quads.data()); });
  return fmax(writing, bestRate(bytes, [&] { readKernel<<<blocks, blockSize>>>(quads.data()); }));
}

static double flopsPerSecond() {
  constexpr int blocksPerSm = 32;
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  int blocks = multiprocessors * blocksPerSm;
  gpu::Buffer<float> out(blocks * blockSize);
  return bestRate(2.0 * chains * steps * out.size(),
                  [&] { multiplyAddKernel<<<blocks, blockSize>>>(out.data(), -0.999f); });
}

int main() { printf("%.0f %.0f\n", bytesPerSecond(), flopsPerSecond()); }
