#pragma once

#include <stdint.h>

// A layer of a quantised neural network. x is m x k, with an input in each row. w is n x k, with the weights of one
// output in each row. y is m x n:
//
//   y[row][column] = (the sum over i of x[row][i] * w[column][i]) * xScales[row] * wScales[column]
//
// The sum must be exact; it fits an int. All point to device memory, and the matrices are stored row by row. m, n and k
// are at least 1.
void quantizedMatmul(const int8_t* x, const float* xScales, const int8_t* w, const float* wScales, float* y, int m,
                     int n, int k);
