#pragma once

// For each i: start with x = in[i], repeat x = in[i] + sin(x) / 2 `rounds` times, and set out[i] = x.
// in and out point to n floats in host memory, and out must be complete on return. n is from 1 to 2^30.
// buffer is device memory for n floats, and is yours to use.
// From n = 100,000 on, copies and kernels must be able to overlap.

// Here in and out are pinned already, as gpuMallocHost leaves them.
void solvePinned(const float* in, float* out, int n, int rounds, float* buffer);

// Here they are ordinary, pageable memory, and must be that again on return.
void solvePageable(const float* in, float* out, int n, int rounds, float* buffer);
