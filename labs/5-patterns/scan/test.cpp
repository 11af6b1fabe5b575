#include <harness/references.h>
#include <harness/test.h>

#include "lab.h"

constexpr Distribution digits = wholeNumbers(1, 9);  // Small enough to follow a wrong sum by eye.
constexpr Distribution anyValue = usualDistribution<unsigned>();

static void checkScan(int n, Distribution distribution) {
  auto in = randomVector<unsigned>(n, distribution);
  auto out = outputVector<unsigned>(n);
  auto scratch = scratchVector<unsigned>(scratchSize(n));
  CALL(prefixSum, in, out, n, scratch);
  checkEqual(out, prefixSumsAt, in);
}

static void timeScan(int n) {
  measure({.bytes = 2.0 * n * sizeof(unsigned)}, [n] { checkScan(n, anyValue); });
}

TEST_CASE("scans the values of one warp") {
  for (int n : sizes({32, 1, 2, 31, 0})) checkScan(n, digits);
}

TEST_CASE("scans the values of one block") {
  for (int n : sizes({33, 63, 65, 255, 256})) checkScan(n, digits);
}

TEST_CASE("scans the values of many blocks") {
  for (int n : sizes({257, 1023, 1025, 16'384, 20'011})) checkScan(n, digits);
}

TEST_CASE("scans more tiles than a block has threads") { checkScan(1024 * 1024 + 1031, anyValue); }

BENCHMARK("2^28 values") { timeScan(1 << 28); }
BENCHMARK("2^20 values") { timeScan(1 << 20); }
BENCHMARK("50,000,017 values") { timeScan(50'000'017); }

SIMULATED_BENCHMARK("2^22 values") { timeScan(1 << 22); }
