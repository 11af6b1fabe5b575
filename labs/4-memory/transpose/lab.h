#pragma once

// in is rows x columns, and out is columns x rows: out[column][row] = in[row][column].
// Both point to device memory and are stored row by row. rows and columns are at least 1.
void transpose(const float* in, float* out, int rows, int columns);
