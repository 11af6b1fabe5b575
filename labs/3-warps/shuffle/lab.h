#pragma once

// out[row][column] = in[row][column] - the largest value of that row. The values are finite, and may all be negative.
// Both point to device memory and are stored row by row. rows is from 1 to 2^20, and columns from 1 to 1024.
void subtractRowMax(const float* in, float* out, int rows, int columns);
