#pragma once

// out[i] = factor * in[i]. Both point to n floats in device memory, aligned as gpuMalloc aligns them, and do not
// overlap. n is from 1 to 2^30. At most a quarter of an SM's warp slots may be in use.
void scale(const float* in, float* out, int n, float factor);
