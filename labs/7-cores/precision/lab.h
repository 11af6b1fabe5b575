#pragma once

// A log of sensors in vacuum chambers. Every pointer is to device memory, and every size is at least 1.

// Stores temperatures[i] and pressures[i] in the four bytes of readings[i], in any way that you choose.
// A temperature is from 200 to 500 kelvin, and a pressure from 1e-9 to 1e7 pascal.
void pack(const float* temperatures, const float* pressures, void* readings, int n);

// readings is rounds x sensors of what pack made, stored round by round. There are at most 1000 rounds.
// Gives each sensor's mean temperature to within 0.15 kelvin, and its mean pressure to within 0.5%.
void average(const void* readings, float* meanTemperatures, float* meanPressures, int rounds, int sensors);

// rates[i] = volumes[i] / (times[i + 1] - times[i]), to within a millionth of its value.
// times has n + 1 elements: seconds since 1970, each from a millisecond to a second after the one before.
void pumpingRates(const double* times, const float* volumes, float* rates, int n);
