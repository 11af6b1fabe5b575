#pragma once

#include <stddef.h>

// How many values `scratch` has room for.
constexpr size_t scratchSize(int n) { return size_t(n) / 8 + 4096; }

// out[i] = in[0] + ... + in[i], wrapping round as unsigned sums do. scratch is working space, and starts as garbage.
// All three point to device memory, aligned as gpuMalloc aligns it. n is from 0 to 2^30.
void prefixSum(const unsigned* in, unsigned* out, int n, unsigned* scratch);
