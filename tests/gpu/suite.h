// What the layer's tests share.
#pragma once

#include <doctest/doctest.h>
#include <gpu/gpu.h>

#include <numeric>
#include <vector>

#define OK(...) REQUIRE((__VA_ARGS__) == gpuSuccess)

inline gpuDeviceProp deviceProperties() {
  gpuDeviceProp properties;
  OK(gpuGetDeviceProperties(&properties, 0));
  return properties;
}

// Marks a test of something that the vendors leave optional.
inline doctest::skip needs(int gpuDeviceProp::*feature, const char* name) {
  gpuDeviceProp device{};
  bool lacks = gpuGetDeviceProperties(&device, 0) == gpuSuccess && device.*feature == 0;
  if (lacks) printf("Skipping a test: this device has no %s\n", name);
  return {lacks};
}

template <typename T>
std::vector<T> countingFrom(T first, size_t size) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <typename T>
gpu::Buffer<T> toDevice(const std::vector<T>& values) {
  return {values.data(), values.size()};
}

template <typename T>
std::vector<T> toHost(const gpu::Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  buffer.copyTo(values.data());
  return values;
}

// A template, so that each file that launches it has it.
template <typename T>
static __global__ void addKernel(T* values, T amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}
