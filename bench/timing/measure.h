// What the microbenchmarks share. Each one isolates one parameter of the simulator's timing model, and prints it.
// backends/sim/timing/gpu_timing.h says what each parameter means.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

constexpr int warpLanes = 32;
constexpr int schedulers = 4;  // Of one SM.
constexpr int lineBytes = 128;
constexpr size_t mebibyte = 1 << 20;

using Action = std::function<void()>;

struct Card {
  int sms = 0;
  double hertz = 0;
  double emptyLaunchSeconds = 0;  // Between two events.
  char* zeros = nullptr;
  size_t zeroBytes = 2048 * mebibyte;
  char* sink = nullptr;  // Kernels store their results here, so that the compiler keeps their work.
};

extern Card card;

inline void print(const char* name, double value) { std::printf("PARAMETER(%s, %.4g)\n", name, value); }

inline void requireSuccess() {
  cudaDeviceSynchronize();
  if (cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(1);
  }
}

inline double medianOf(const std::function<double()>& sample, int count = 9) {
  std::vector<double> values(count);
  for (double& value : values) value = sample();
  std::sort(values.begin(), values.end());
  return values[count / 2];
}

// Keeps the GPU busy for a while, so that the host can queue work with no gaps behind it.
void holdDevice(double seconds);
void flushL2();

// The time between two events around the work. By default the work runs once before, which warms the caches.
double eventSeconds(const Action& work, const Action& before = {});

// The same without the cost of the launch, in cycles.
inline double cyclesOf(const Action& launch, const Action& before = {}) {
  return (eventSeconds(launch, before) - card.emptyLaunchSeconds) * card.hertz;
}

// By the host's clock. The device is idle at the start.
inline double hostSeconds(const Action& work, const Action& before = {}, int samples = 21) {
  return medianOf(
      [&] {
        if (before) before();
        requireSuccess();
        auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      },
      samples);
}

__host__ __device__ inline unsigned scatter(unsigned x) {
  x *= 0x9e3779b1U;
  x ^= x >> 15;
  return x * 0x85ebca6bU >> 4;
}

void measureArithmetic();
void measureRoutines();
void measureMultiprocessor();
void measureMemory();
void measureHost();
