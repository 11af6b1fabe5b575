// Each program here does a few jobs in several ways, and prints a line "job way milliseconds" for each way.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// A GPU's times vary, so `record` takes the median of many samples. The simulator needs only one.
#ifndef SAMPLES
#define SAMPLES 1
#endif

constexpr unsigned allLanes = 0xffffffff;

__host__ __device__ inline unsigned mix(unsigned x) {
  x = (x + 0x9e3779b9U) * 0x85ebca6bU;
  x = (x ^ x >> 13) * 0xc2b2ae35U;
  return x ^ x >> 16;
}

__device__ inline int threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threadCount() { return gridDim.x * blockDim.x; }

__device__ inline float warpSum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(allLanes, value, distance);
  return value;
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) {
    cudaMalloc(&data_, count * sizeof(T));
    cudaMemset(data_, 0, count * sizeof(T));
  }

  // Element i is make(i).
  template <class Make>
  DeviceArray(size_t count, Make make) : DeviceArray(count) {
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = make(i);
    cudaMemcpy(data_, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }

  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }

  template <class Other>
  Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

 private:
  T* data_ = nullptr;
};

inline float randomFraction(size_t i) { return static_cast<float>(mix(i) % 4096 + 1) / 4097; }

inline std::string wayWith(const char* what, int number) { return std::to_string(number) + '-' + what; }

// The work runs once to warm the caches, and once more between two events.
template <class Work>
void timeIt(const char* job, const std::string& way, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  std::vector<float> samples(SAMPLES);
  for (float& sample : samples) {
    work();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) std::exit(1);
#ifndef NO_TIMES  // The simulator estimates times only for a program that asks for one.
    cudaEventElapsedTime(&sample, start, stop);
#endif
  }
  std::sort(samples.begin(), samples.end());
  std::printf("%s %s %.5f\n", job, way.c_str(), samples[SAMPLES / 2]);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}
