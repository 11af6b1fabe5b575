// Measures the GPU that it runs on, and prints a file for backends/sim/timing/measured.
#include "measure.h"

Card card;

namespace {

__global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void readAll(const int4* zeros, size_t count, int* sink) {
  int seen = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) seen |= zeros[i].x;
  if (seen != 0) *sink = seen;
}

__global__ void nothing() {}

}  // namespace

void holdDevice(double seconds) { spin<<<1, 1>>>(static_cast<long long>(seconds * 2e9)); }

void flushL2() {
  constexpr size_t bytes = 256 * mebibyte;
  readAll<<<4096, 256>>>(reinterpret_cast<int4*>(card.zeros + card.zeroBytes - bytes), bytes / sizeof(int4),
                         reinterpret_cast<int*>(card.sink));
}

double eventSeconds(const Action& work, const Action& before) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  double seconds = medianOf([&] {
    holdDevice(100e-6);
    before ? before() : work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    requireSuccess();
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    return milliseconds / 1e3;
  });
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return seconds;
}

int main() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  card.sms = properties.multiProcessorCount;
  cudaMalloc(&card.zeros, card.zeroBytes);
  cudaMemset(card.zeros, 0, card.zeroBytes);
  cudaMalloc(&card.sink, 16 * mebibyte);
  constexpr long long spunCycles = 40'000'000;
  card.hertz = spunCycles / eventSeconds([] { spin<<<card.sms, 32>>>(spunCycles); });
  card.emptyLaunchSeconds = eventSeconds([] { nothing<<<1, 32>>>(); });

  std::printf("// The output of bench/timing/measure on an %s, with CUDA %d.%d.\n", properties.name,
              CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  print("hertz", card.hertz);
  measureArithmetic();
  measureMultiprocessor();
  measureMemory();
  measureHost();
  measureRoutines();
}
