// A teacher's own lab, for the tests of grading.
#include <harness/test.h>

#include "lab.h"

static void checkTriple(int n) {
  auto in = randomVector<float>(n);
  auto out = outputVector<float>(n);
  CALL(triple, in, out, n);
  checkEqual(out, [&](int i) { return afterRounding<float>(3.0 * in[i]); });
}

TEST_CASE("three elements") { checkTriple(3); }
TEST_CASE("enough for the limits") { checkTriple(10'000); }

BENCHMARK("timed") {
  int n = isSimulated() ? 100 : 1 << 22;
  measure({.bytes = 2.0 * n * sizeof(float)}, [=] { checkTriple(n); });
}
