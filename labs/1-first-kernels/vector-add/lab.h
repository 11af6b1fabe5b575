#pragma once

// sum[i] = a[i] + b[i], for i from 0 to n - 1. All three point to host memory, and n may be 0.
void vectorAdd(const float* a, const float* b, float* sum, int n);
