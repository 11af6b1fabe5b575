#pragma once

#include <stddef.h>

// How many values `scratch` has room for.
constexpr size_t scratchSize(int n) { return 3 * size_t(n) + 16384; }

// out gets the n keys of in, smallest first. scratch is working space, and starts as garbage.
// All three point to device memory, aligned as gpuMalloc aligns it. n is from 0 to 2^29.
void sortKeys(const unsigned* in, unsigned* out, int n, unsigned* scratch);
