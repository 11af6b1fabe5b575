#include <gpu/bfloat16.h>
#include <gpu/gpu.h>
#include <gpu/half.h>

#include "lab.h"

constexpr int blockSize = 256;

int blocksFor(int threads) { return (threads + blockSize - 1) / blockSize; }

struct alignas(4) Reading {
  // TODO: choose a 16-bit format for each.
  unsigned short temperature;
  unsigned short pressure;
};
static_assert(sizeof(Reading) == 4);

__global__ void packKernel(const float* temperatures, const float* pressures, Reading* readings, int n) {
  // TODO: convert a temperature and a pressure, and store them.
}

// One thread for each sensor.
__global__ void averageKernel(const Reading* readings, float* meanTemperatures, float* meanPressures, int rounds,
                              int sensors) {
  // TODO: add up the sensor's readings, round by round. Which format can hold the sums?
}

__global__ void pumpingRatesKernel(const double* times, const float* volumes, float* rates, int n) {
  // TODO: one operation here needs FP64. Do the other in FP32.
}

void pack(const float* temperatures, const float* pressures, void* readings, int n) {
  packKernel<<<blocksFor(n), blockSize>>>(temperatures, pressures, static_cast<Reading*>(readings), n);
  GPU_CHECK(gpuGetLastError());
}

void average(const void* readings, float* meanTemperatures, float* meanPressures, int rounds, int sensors) {
  averageKernel<<<blocksFor(sensors), blockSize>>>(static_cast<const Reading*>(readings), meanTemperatures,
                                                   meanPressures, rounds, sensors);
  GPU_CHECK(gpuGetLastError());
}

void pumpingRates(const double* times, const float* volumes, float* rates, int n) {
  pumpingRatesKernel<<<blocksFor(n), blockSize>>>(times, volumes, rates, n);
  GPU_CHECK(gpuGetLastError());
}
