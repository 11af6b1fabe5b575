#pragma once

// *sum = values[0] + ... + values[n - 1], added in any order. Both point to device memory, and values is aligned as
// gpuMalloc aligns it. *sum starts as garbage, and n may be 0.
void reduceSum(const float* values, float* sum, int n);
