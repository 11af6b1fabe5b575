#pragma once

// Brings a recording to full volume, in one launch: *peak is the largest of abs(samples[i]), and
// out[i] = samples[i] / *peak, as floats, for i from 0 to n - 1.
// All three point to device memory, and *peak starts as garbage. n is from 1 to 2^30. The samples have 24 bits, and
// are not all 0.
void normalise(const int* samples, float* out, int* peak, int n);
