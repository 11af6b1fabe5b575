#include <harness/references.h>
#include <harness/test.h>

#include "lab.h"

constexpr Distribution anyByte = wholeNumbers(0, bins - 1);

static Distribution oneByte() {
  int value = randomInt(0, bins - 1);
  return wholeNumbers(value, value);
}

static void checkHistogram(int n, Distribution distribution) {
  auto bytes = randomVector<unsigned char>(n, distribution);
  auto counts = outputVector<unsigned>(bins);
  CALL(histogram, bytes, counts, n);
  auto expected = countBytes(bytes);
  checkEqual(counts, [&](int bin) { return expected[bin]; });
}

static void timeHistogram(int n, Distribution distribution) {
  measure({.bytes = 1.0 * n}, [&] { checkHistogram(n, distribution); });
}

TEST_CASE("counts a few bytes") {
  for (int n : sizes({1000, 1, 31, 33, 63, 65, 255, 257, 0})) checkHistogram(n, anyByte);
}

TEST_CASE("counts bytes that are nearly or all the same") {
  checkHistogram(4099, wholeNumbers(bins - 3, bins - 1));
  checkHistogram(70'001, oneByte());  // More than a 16-bit counter holds.
}

TEST_CASE("counts the bytes of many blocks") {
  for (int n : sizes({16'385, 65'536})) checkHistogram(n, anyByte);
  checkHistogram(1'048'583, anyByte);
}

BENCHMARK("2^30 random bytes") { timeHistogram(1 << 30, anyByte); }
BENCHMARK("2^22 random bytes") { timeHistogram(1 << 22, anyByte); }
BENCHMARK("100,000,007 random bytes") { timeHistogram(100'000'007, anyByte); }
BENCHMARK("2^30 equal bytes") { timeHistogram(1 << 30, oneByte()); }

SIMULATED_BENCHMARK("2^24 random bytes") { timeHistogram(1 << 24, anyByte); }
