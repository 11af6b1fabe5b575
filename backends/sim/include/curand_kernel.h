// cuRAND in device code. Every kind of state is Philox, so only curandStatePhilox4_32_10_t gives a GPU's numbers.
#pragma once

#include "curand.h"

#define CURAND_KERNEL_H_  // Programs test for this.

namespace gpulab_sim {

// It has the size of CUDA's default state.
struct RandomState {
  unsigned long long seed, sequence, position;
  // Normal numbers are made in pairs.
  double spareDouble;
  float spareFloat;
  int hasSpareDouble, hasSpareFloat, unused;
};

}  // namespace gpulab_sim

struct curandStateXORWOW : gpulab_sim::RandomState {};
struct curandStateMRG32k3a : gpulab_sim::RandomState {};
struct curandStatePhilox4_32_10 : gpulab_sim::RandomState {};
using curandStateXORWOW_t = curandStateXORWOW;
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;

#ifdef __CUDA__

extern "C" __device__ unsigned gpulabSimRandomWord(unsigned long long seed, unsigned long long sequence,
                                                   unsigned long long position) __attribute__((const));

GPULAB_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                               gpulab_sim::RandomState* state) {
  *state = {seed, sequence, offset, 0, 0, 0, 0, 0};
}
GPULAB_DEVICE void skipahead(unsigned long long count, gpulab_sim::RandomState* state) { state->position += count; }
GPULAB_DEVICE void skipahead_sequence(unsigned long long count, gpulab_sim::RandomState* state) {
  state->sequence += count;
}

GPULAB_DEVICE unsigned curand(gpulab_sim::RandomState* state) {
  return gpulabSimRandomWord(state->seed, state->sequence, state->position++);
}

// These are above 0, and at most 1.
GPULAB_DEVICE float curand_uniform(gpulab_sim::RandomState* state) { return curand(state) * 0x1p-32f + 0x1p-33f; }
GPULAB_DEVICE double curand_uniform_double(gpulab_sim::RandomState* state) {
  const unsigned long long low = curand(state), high = curand(state);
  return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

// This is the Box-Muller transform.
#define GPULAB_NORMAL(suffix, Real, Pair, spare, hasSpare)                                                  \
  GPULAB_DEVICE Pair curand_normal2##suffix(gpulab_sim::RandomState* state) {                               \
    const Real radius = sqrt(Real(-2) * log(curand_uniform##suffix(state)));                                \
    const Real angle = Real(6.283185307179586) * curand_uniform##suffix(state);                             \
    return {radius * sin(angle), radius * cos(angle)};                                                      \
  }                                                                                                         \
  GPULAB_DEVICE Real curand_normal##suffix(gpulab_sim::RandomState* state) {                                \
    if ((state->hasSpare ^= 1) == 0) return state->spare;                                                   \
    const Pair pair = curand_normal2##suffix(state);                                                        \
    state->spare = pair.y;                                                                                  \
    return pair.x;                                                                                          \
  }                                                                                                         \
  GPULAB_DEVICE Real curand_log_normal##suffix(gpulab_sim::RandomState* state, Real mean, Real deviation) { \
    return exp(mean + deviation * curand_normal##suffix(state));                                            \
  }
GPULAB_NORMAL(, float, float2, spareFloat, hasSpareFloat)
GPULAB_NORMAL(_double, double, double2, spareDouble, hasSpareDouble)
#undef GPULAB_NORMAL

GPULAB_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
GPULAB_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
GPULAB_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

#endif
