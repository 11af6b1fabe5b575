// Students get this file, to check their work at home. Grading runs it with other random numbers.
#include <harness/test.h>

#include "lab.h"

static void checkScale(int n) {
  auto in = randomVector<float>(n);
  auto out = outputVector<float>(n);
  int factor = randomInt(2, 99);
  CALL(scale, in, out, factor, n);
  checkEqual(out, [&](int i) { return afterRounding<float>(double(factor) * in[i]); });
}

TEST_CASE("scales short vectors") {
  for (int n : sizes({0, 1, 31, 33, 65, 255, 257})) checkScale(n);
}

TEST_CASE("scales a vector of many blocks") { checkScale(100'003); }
