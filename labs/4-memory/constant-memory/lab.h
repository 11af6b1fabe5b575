#pragma once

constexpr int maxTaps = 256;

// out[i] = weights[0] * signal[i] + weights[1] * signal[i + 1] + ... + weights[taps - 1] * signal[i + taps - 1].
// signal has n + taps - 1 elements and out has n; both are in device memory. weights is in HOST memory.
// n is at least 1, and taps is from 1 to maxTaps.
void applyFilter(const float* signal, const float* weights, float* out, int n, int taps);
