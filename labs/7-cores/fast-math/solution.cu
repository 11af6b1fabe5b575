#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void modulateKernel(const float* times, const float* phases, const float* centres, float* signal, int n,
                               int pulses) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;

  // Nearly all the work is here, and the arguments are small, so the SFU is accurate enough.
  float time = times[i];
  float strength = 0;
  for (int j = 0; j < pulses; ++j) {
    float d = time - centres[j];
    strength += __expf(-d * d) * __cosf(3 * d);
  }
  // At thousands of radians __sinf would be off in the third digit, and one exact call costs next to nothing.
  signal[i] = sinf(phases[i]) * strength;
}

void modulate(const float* times, const float* phases, const float* centres, float* signal, int n, int pulses) {
  modulateKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(times, phases, centres, signal, n, pulses);
  GPU_CHECK(gpuGetLastError());
}
