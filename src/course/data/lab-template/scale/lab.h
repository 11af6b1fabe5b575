#pragma once

// out[i] = factor * in[i], for i from 0 to n - 1. Both point to device memory. n may be 0.
void scale(const float* in, float* out, float factor, int n);
