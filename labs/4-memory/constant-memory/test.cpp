#include <harness/test.h>

#include "lab.h"

static void checkFilter(int n) {
  auto signal = randomVector<float>(n + taps - 1);
  auto weights = onHost(randomVector<float>(taps));
  auto out = outputVector<float>(n);
  CALL(applyFilter, signal, weights, out, n);
  checkEqual(out, [&](int i) {
    double sum = 0;
    for (int tap = 0; tap < taps; ++tap) sum += double{weights[tap]} * signal[i + tap];
    return afterSummingRandomTerms<float>(sum, taps, 1);
  });
}

TEST_CASE("filters short signals") {
  for (int n : sizes({33, 1, 31, 63, 65, 255, 257})) checkFilter(n);
}

TEST_CASE("filters signals of many blocks") {
  for (int n : {1025, arbitraryInt(2053, 2300)}) checkFilter(n);
}

BENCHMARK("2^24 samples") {
  constexpr int n = 1 << 24;
  measure({.flops = 2.0 * n * taps}, [] { checkFilter(n); });
}

SIMULATED_BENCHMARK("2^22 samples") {
  constexpr int n = 1 << 22;
  measure({.flops = 2.0 * n * taps}, [] { checkFilter(n); });
}
