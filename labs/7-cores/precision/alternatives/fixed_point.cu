#include <gpu/gpu.h>

#include "lab.h"

// No 16-bit floats: the temperature in hundredths, and the pressure's logarithm in thousandths.
__global__ void encode(const float* kelvin, const float* pascal, unsigned* codes, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    codes[i] = __float2uint_rn(kelvin[i] * 100) << 16 | __float2uint_rn((log2f(pascal[i]) + 32) * 1000);
  }
}

// A block for each sensor.
__global__ void decodeMeans(const unsigned* codes, float* kelvin, float* pascal, int rounds, int sensors) {
  __shared__ unsigned hundredths;
  __shared__ float pressure;
  if (threadIdx.x == 0) hundredths = 0, pressure = 0;
  __syncthreads();
  for (int round = threadIdx.x; round < rounds; round += blockDim.x) {
    unsigned code = codes[round * sensors + blockIdx.x];
    atomicAdd(&hundredths, code >> 16);
    atomicAdd(&pressure, exp2f((code & 0xffff) / 1000.0f - 32));
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  kelvin[blockIdx.x] = hundredths / 100.0f / rounds;
  pascal[blockIdx.x] = pressure / rounds;
}

__global__ void divide(const double* times, const float* volumes, float* rates, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    rates[i] = __fdividef(volumes[i], times[i + 1] - times[i]);
  }
}

void pack(const float* temperatures, const float* pressures, void* readings, int n) {
  encode<<<32, 128>>>(temperatures, pressures, static_cast<unsigned*>(readings), n);
}

void average(const void* readings, float* meanTemperatures, float* meanPressures, int rounds, int sensors) {
  decodeMeans<<<sensors, 64>>>(static_cast<const unsigned*>(readings), meanTemperatures, meanPressures, rounds,
                               sensors);
}

void pumpingRates(const double* times, const float* volumes, float* rates, int n) {
  divide<<<32, 128>>>(times, volumes, rates, n);
}
