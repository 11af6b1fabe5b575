#pragma once

// All arrays are in device memory, and matrices are stored row by row. rows and columns are from 1 to 65535,
// and a matrix has fewer than 2^30 elements.

// a, b and sum are rows x columns: sum[row][column] = a[row][column] + b[row][column].
void addMatrices(const float* a, const float* b, float* sum, int rows, int columns);

// matrix is rows x columns, and sums[row] becomes the sum of that row.
void sumRows(const float* matrix, float* sums, int rows, int columns);
