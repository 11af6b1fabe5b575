#include <harness/test.h>

#include "lab.h"

// A term is at most 1. The SFU's cosine and the rounding of 3 * d each put it off by up to 5e-7, and the SFU's
// exponential by less. __sinf of a large phase is off by a thousand times as much.
constexpr double errorPerPulse = 2e-6;

static void checkModulate(int n, int pulses) {
  auto times = randomVector<float>(n);
  auto phases = randomVector<float>(n, between(0, 50'000));
  auto centres = randomVector<float>(pulses);
  auto signal = outputVector<float>(n);
  CALL(modulate, times, phases, centres, signal, n, pulses);
  checkEqual(signal, [&](int i) {
    double strength = 0;
    for (int j = 0; j < pulses; ++j) {
      double d = double{times[i]} - centres[j];
      strength += std::exp(-d * d) * std::cos(3 * d);
    }
    return Expected(std::sin(double{phases[i]}) * strength, errorPerPulse * pulses);
  });
}

TEST_CASE("stays within the error for any number of samples") {
  for (int n : sizes({256, 1, 31, 33, 63, 65, 257, 1031})) checkModulate(n, 5);
}

TEST_CASE("stays within the error for any number of pulses") {
  for (int pulses : sizes({1, 2, 33, 257})) checkModulate(100, pulses);
}

// The only call that is large enough for the limits, which count on its 100 pulses.
TEST_CASE("computes the pulses cheaply") { checkModulate(6007, 100); }

BENCHMARK("2^21 samples of 256 pulses") {
  constexpr int n = 1 << 21;
  measure({.bytes = 3.0 * n * sizeof(float)}, [] { checkModulate(n, 256); });
}

SIMULATED_BENCHMARK("2^19 samples of 256 pulses") {
  constexpr int n = 1 << 19;
  measure({.bytes = 3.0 * n * sizeof(float)}, [] { checkModulate(n, 256); });
}
