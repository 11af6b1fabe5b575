// cuRAND's host API. Every generator is Philox, so the numbers have the right distribution and differ from a GPU's.
#pragma once

#include "gpulab_sim/library_support.h"

#define CURAND_H_  // NVIDIA's helper_cuda.h looks for this.

enum curandStatus_t {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR,
  CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH,
  CURAND_STATUS_INTERNAL_ERROR = 999,
};
enum curandRngType_t {
  CURAND_RNG_PSEUDO_DEFAULT = 100,
  CURAND_RNG_PSEUDO_XORWOW = 101,
  CURAND_RNG_PSEUDO_MRG32K3A = 121,
  CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937 = 142,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161,
};
enum curandOrdering_t {
  CURAND_ORDERING_PSEUDO_BEST = 100,
  CURAND_ORDERING_PSEUDO_DEFAULT,
  CURAND_ORDERING_PSEUDO_SEEDED
};
using curandStatus = curandStatus_t;
using curandRngType = curandRngType_t;

struct curandGenerator_st : gpulab_sim::LibraryHandle {
  bool isOnHost = false;
  unsigned long long seed = 0, position = 0;
};
using curandGenerator_t = curandGenerator_st*;

namespace gpulab_sim::random {

template <class Number>
curandStatus_t generate(const char* function, curandGenerator_t generator, Routine routine, Number* output,
                        size_t count, double mean = 0, double deviation = 1) {
  if (!LibraryHandle::check(generator, function)) return CURAND_STATUS_NOT_INITIALIZED;
  if (routine >= Routine::randomNormal && count % 2 != 0) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (count == 0) return CURAND_STATUS_SUCCESS;
  LibraryCall call{function,
                   routine,
                   {constantOperand(mean), constantOperand(deviation)},
                   {arrayOperand("outputPtr", output, dataTypeOf<Number>, count)}};
  if (routine == Routine::randomBits) call.outputs[0].type = ElementType::u32;
  call.outputs[0].mayBePageable = generator->isOnHost;
  call.seed = generator->seed;
  call.firstRandomWord = generator->position;
  generator->position += count * sizeof(Number) / sizeof(unsigned);
  if (generator->isOnHost) cudaGetDevice(&generator->device);
  return generator->queue(call) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace gpulab_sim::random

inline curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t) {
  *generator = new curandGenerator_st;
  return CURAND_STATUS_SUCCESS;
}
inline curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  curandCreateGenerator(generator, type);
  (*generator)->isOnHost = true;
  return CURAND_STATUS_SUCCESS;
}

#define GPULAB_WITH_GENERATOR(statement)                                                            \
  if (!gpulab_sim::LibraryHandle::check(generator, __func__)) return CURAND_STATUS_NOT_INITIALIZED; \
  statement;                                                                                        \
  return CURAND_STATUS_SUCCESS

// As cuRAND does when it frees the generator's state, this waits for the device.
inline curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  GPULAB_WITH_GENERATOR((cudaDeviceSynchronize(), delete generator));
}
inline curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  GPULAB_WITH_GENERATOR(generator->stream = stream);
}
inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  GPULAB_WITH_GENERATOR(generator->seed = seed);
}
inline curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  GPULAB_WITH_GENERATOR(generator->position = offset);
}
inline curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t) {
  GPULAB_WITH_GENERATOR();
}
inline curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { GPULAB_WITH_GENERATOR(); }

#undef GPULAB_WITH_GENERATOR

inline curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
  return gpulab_sim::random::generate(__func__, generator, gpulab_sim::Routine::randomBits, output, count);
}

#define GPULAB_DISTRIBUTIONS(suffix, Real)                                                                           \
  inline curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, Real* output, size_t count) {     \
    return gpulab_sim::random::generate(__func__, generator, gpulab_sim::Routine::randomUniform, output, count);     \
  }                                                                                                                  \
  inline curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, Real* output, size_t count,        \
                                                     Real mean, Real deviation) {                                    \
    return gpulab_sim::random::generate(__func__, generator, gpulab_sim::Routine::randomNormal, output, count, mean, \
                                        deviation);                                                                  \
  }                                                                                                                  \
  inline curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, Real* output, size_t count,     \
                                                        Real mean, Real deviation) {                                 \
    return gpulab_sim::random::generate(__func__, generator, gpulab_sim::Routine::randomLogNormal, output, count,    \
                                        mean, deviation);                                                            \
  }
GPULAB_DISTRIBUTIONS(, float)
GPULAB_DISTRIBUTIONS(Double, double)
#undef GPULAB_DISTRIBUTIONS
