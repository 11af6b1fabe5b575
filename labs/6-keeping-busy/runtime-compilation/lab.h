#pragma once

// formula is a C++ expression in the float x, such as "sinf(x) / 2", of any length. It is a string in host memory.
// If it compiles: y[i] = the formula's value for x[i], and the result is true.
// If it does not: the compiler's messages go to standard output, and the result is false.
// x and y point to n floats in device memory, and n is at least 1.
bool tabulate(const char* formula, const float* x, float* y, int n);
