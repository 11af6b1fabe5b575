#include <gpu/gpu.h>

#include "lab.h"

constexpr int blockSize = 256;

__global__ void modulateKernel(const float* times, const float* phases, const float* centres, float* signal, int n,
                               int pulses) {
  int i = blockIdx.x * blockSize + threadIdx.x;
  if (i >= n) return;

  // TODO: this is right, and far more exact than it need be. Use the fast functions wherever the error allows.
  float time = times[i];
  float strength = 0;
  for (int j = 0; j < pulses; ++j) {
    float d = time - centres[j];
    strength += expf(-d * d) * cosf(3 * d);
  }
  signal[i] = sinf(phases[i]) * strength;
}

void modulate(const float* times, const float* phases, const float* centres, float* signal, int n, int pulses) {
  modulateKernel<<<(n + blockSize - 1) / blockSize, blockSize>>>(times, phases, centres, signal, n, pulses);
  GPU_CHECK(gpuGetLastError());
}
