#pragma once

constexpr int maxColumns = 128;

// in and out are rows x columns, in device memory, stored row by row. rows is from 1 to 2^23, and columns from 1 to
// maxColumns. out[row][column] = in[row][0] + in[row][1] + ... + in[row][column].
void runningSums(const float* in, float* out, int rows, int columns);
