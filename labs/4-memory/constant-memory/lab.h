#pragma once

constexpr int taps = 127;  // The number of weights.

// out[i] = weights[0] * signal[i] + weights[1] * signal[i + 1] + ... + weights[taps - 1] * signal[i + taps - 1].
// signal has n + taps - 1 elements and out has n; both are in device memory. weights is in HOST memory.
// n is from 1 to 2^30.
void applyFilter(const float* signal, const float* weights, float* out, int n);
