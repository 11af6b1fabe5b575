#pragma once

// out[i] = 3 * in[i]. Both point to device memory.
void triple(const float* in, float* out, int n);
