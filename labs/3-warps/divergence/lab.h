#pragma once

#include <gpu/runtime.h>

// One step of each of four random number generators. Both the host and a kernel can call them.
__host__ __device__ constexpr unsigned stepXorshift(unsigned state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ state << 5;
}

__host__ __device__ constexpr unsigned stepMurmur(unsigned state) {
  state = (state ^ state >> 16) * 0x85ebca6b;
  state = (state ^ state >> 13) * 0xc2b2ae35;
  return state ^ state >> 16;
}

__host__ __device__ constexpr unsigned stepPcg(unsigned state) {
  state = state * 747796405 + 2891336453u;
  state = (state ^ state >> ((state >> 28) + 4)) * 277803737;
  return state ^ state >> 22;
}

__host__ __device__ constexpr unsigned stepWang(unsigned state) {
  state = (state ^ 61 ^ state >> 16) * 9;
  state = (state ^ state >> 4) * 0x27d4eb2d;
  return state ^ state >> 15;
}

constexpr int generatorCount = 4;

// out[i] is seeds[i] after `steps` steps of generator number i % 4, in the order above, for i from 0 to n - 1.
// Both point to device memory. n is from 1 to 2^30, and steps may be 0.
void advanceGenerators(const unsigned* seeds, unsigned* out, int n, int steps);
