#pragma once

#include <stddef.h>

// y[i] = a * x[i] + y[i] for every i below n, using at most maxBlocks blocks in all, however large n is.
// x and y point to device memory, aligned as gpuMalloc aligns it. n may be 0, and maxBlocks is at least 1.
void saxpy(float a, const float* x, float* y, size_t n, int maxBlocks);
