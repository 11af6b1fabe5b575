#include <harness/test.h>

#include "lab.h"

static void checkVectorAdd(int n) {
  auto a = onHost(randomVector<float>(n));
  auto b = onHost(randomVector<float>(n));
  auto sum = onHost(outputVector<float>(n));
  CALL(vectorAdd, a, b, sum, n);
  checkEqual(sum, [&](int i) { return afterRounding<float>(double{a[i]} + b[i]); });
}

TEST_CASE("adds vectors that fill whole blocks") {
  for (int n : {1024, 4096}) checkVectorAdd(n);
}

TEST_CASE("adds vectors of any length") {
  for (int n : sizes({1048, 1, 31, 33, 63, 65, 255, 257, 1023, 1025, 100'003})) checkVectorAdd(n);
}

// With 1024 threads in a block, this still needs more blocks than a block can have threads.
TEST_CASE("adds vectors of more than a million elements") { checkVectorAdd(17 << 16); }

TEST_CASE("adds empty vectors") { checkVectorAdd(0); }

BENCHMARK("2^24 floats, with allocation and copies") {
  constexpr int n = 1 << 24;
  measure({.bytes = 3.0 * n * sizeof(float)}, [] { checkVectorAdd(n); });
}

SIMULATED_BENCHMARK("2^22 floats, with allocation and copies") {
  constexpr int n = 1 << 22;
  measure({.bytes = 3.0 * n * sizeof(float)}, [] { checkVectorAdd(n); });
}
