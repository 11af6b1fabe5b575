#pragma once

// A radio signal: a carrier wave, whose strength is a sum of pulses.
//   signal[i] = sin(phases[i]) * (the sum over j of exp(-d * d) * cos(3 * d)), where d = times[i] - centres[j].
// Each signal[i] may be off by 2e-6 * pulses.
// All point to device memory. times, phases and signal have n elements, and centres has `pulses`; both are at least 1.
// times and centres are from -1 to 1. phases are from 0 to 50,000, in radians.
void modulate(const float* times, const float* phases, const float* centres, float* signal, int n, int pulses);
