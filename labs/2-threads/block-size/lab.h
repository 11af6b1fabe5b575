#pragma once

#include <gpu/runtime.h>

// Stirs the bits of a number. Both the host and a kernel can call it.
__host__ __device__ constexpr unsigned stir(unsigned bits) { return (bits ^ bits >> 15) * 0x2c1b3c6d + 1; }

// out[i] is in[i], stirred `rounds` times, for i from 0 to n - 1. Both point to device memory. n is from 0 to 2^30.
void stirAll(const unsigned* in, unsigned* out, int n, int rounds);
