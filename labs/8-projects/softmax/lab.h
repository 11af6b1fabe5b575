#pragma once

// For each row: out[row][column] = exp(in[row][column]) / (the sum of exp(in[row][c]) over all its columns c).
// Both are rows x columns, stored row by row in device memory, and aligned as gpuMalloc aligns it. rows and columns are
// at least 1. The values are finite, but may be in the thousands, of either sign.
void softmax(const float* in, float* out, int rows, int columns);
