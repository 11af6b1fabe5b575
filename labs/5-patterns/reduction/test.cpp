#include <harness/references.h>
#include <harness/test.h>

#include "lab.h"

// Small whole numbers add exactly in any order, so even one that is lost or counted twice shows.
static void checkWholeNumbers(int n) {
  auto values = randomVector<float>(n, wholeNumbers(1, 50));
  auto sum = outputVector<float>(1);
  CALL(reduceSum, values, sum, n);
  checkEqual(sum, [&](int) { return sumOf(values); });
}

static void checkFractions(int n) {
  auto values = randomVector<float>(n, between(-1, 1));
  auto sum = outputVector<float>(1);
  CALL(reduceSum, values, sum, n);
  checkEqual(sum, [&](int) { return afterSummingRandomTerms<float>(sumOf(values), n, 1); });
}

static void timeSum(int n) {
  measure({.bytes = 1.0 * n * sizeof(float)}, [n] { checkFractions(n); });
}

TEST_CASE("adds up a few values") {
  for (int n : sizes({32, 1, 31, 33, 63, 65, 255, 0})) checkWholeNumbers(n);
}

TEST_CASE("adds up the values of many blocks") {
  for (int n : sizes({257, 1023, 1025, 16'384, 100'003})) checkWholeNumbers(n);
}

TEST_CASE("adds up fractions of both signs") {
  for (int n : sizes({1000, 20'011})) checkFractions(n);
}

BENCHMARK("2^28 floats") { timeSum(1 << 28); }
BENCHMARK("2^20 floats") { timeSum(1 << 20); }
BENCHMARK("10,000,019 floats") { timeSum(10'000'019); }

SIMULATED_BENCHMARK("2^22 floats") { timeSum(1 << 22); }
