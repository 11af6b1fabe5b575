#include <harness/test.h>

#include "lab.h"

static void checkFilter(int n, int taps) {
  auto signal = randomVector<float>(n + taps - 1);
  auto weights = onHost(randomVector<float>(taps));
  auto out = outputVector<float>(n);
  CALL(applyFilter, signal, weights, out, n, taps);
  checkEqual(out, [&](int i) {
    double sum = 0;
    for (int tap = 0; tap < taps; ++tap) sum += double{weights[tap]} * signal[i + tap];
    return afterSummingRandomTerms<float>(sum, taps, 1);
  });
}

TEST_CASE("filters signals of any length") {
  for (int n : sizes({33, 1, 31, 63, 65, 255, 257, 1025})) checkFilter(n, 5);
}

TEST_CASE("applies filters of any length") {
  for (int taps : sizes({1, 2, 33, maxTaps})) checkFilter(131, taps);
}

// The only call that is large enough for the limits, which count on its many taps.
TEST_CASE("applies a long filter to a long signal") { checkFilter(randomInt(2053, 2300), 251); }

BENCHMARK("2^24 samples, 128 taps") {
  constexpr int n = 1 << 24, taps = 128;
  measure({.flops = 2.0 * n * taps}, [] { checkFilter(n, taps); });
}
