#include <gpu/bfloat16.h>
#include <gpu/gpu.h>
#include <gpu/half.h>

#include "lab.h"

constexpr int blockSize = 256;

int blocksFor(int threads) { return (threads + blockSize - 1) / blockSize; }

struct alignas(4) Reading {
  gpuHalf temperature;   // A narrow range that needs the digits.
  gpuBfloat16 pressure;  // A wide range that can spare them.
};
static_assert(sizeof(Reading) == 4);

__global__ void packKernel(const float* temperatures, const float* pressures, Reading* readings, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i < n) readings[i] = {gpuFloatToHalf(temperatures[i]), gpuFloatToBfloat16(pressures[i])};
}

// One thread for each sensor.
__global__ void averageKernel(const Reading* readings, float* meanTemperatures, float* meanPressures, int rounds,
                              int sensors) {
  int sensor = blockIdx.x * blockSize + threadIdx.x;
  if (sensor >= sensors) return;

  // A sum needs more digits and more range than its terms do.
  float temperature = 0;
  float pressure = 0;
  for (int round = 0; round < rounds; ++round) {
    Reading reading = readings[round * sensors + sensor];
    temperature += gpuHalfToFloat(reading.temperature);
    pressure += gpuBfloat16ToFloat(reading.pressure);
  }
  meanTemperatures[sensor] = temperature / rounds;
  meanPressures[sensor] = pressure / rounds;
}

__global__ void pumpingRatesKernel(const double* times, const float* volumes, float* rates, int n) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;
  // Only the subtraction needs FP64: the times agree in their first ten digits, and the gap is what is left.
  float seconds = static_cast<float>(times[i + 1] - times[i]);
  rates[i] = volumes[i] / seconds;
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
