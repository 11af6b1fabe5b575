#include <harness/test.h>

#include "lab.h"

static void checkMultiply(int rows, int columns, int depth) {
  auto a = randomMatrix<float>(rows, depth);
  auto b = randomMatrix<float>(depth, columns);
  auto c = outputMatrix<float>(rows, columns);
  CALL(multiply, a, b, c, rows, columns, depth);
  checkEqual(c, [&](int row, int column) {
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += double{a(row, k)} * b(k, column);
    return afterSummingRandomTerms<float>(sum, depth, 1);
  });
}

TEST_CASE("multiplies matrices of whole tiles") {
  checkMultiply(32, 32, 32);
  checkMultiply(64, 32, 96);
}

TEST_CASE("multiplies matrices of any shape") {
  checkMultiply(33, 31, 65);
  checkMultiply(1, 1, 1);
  checkMultiply(15, 17, 63);
  checkMultiply(3, 257, 1);
  checkMultiply(131, 1, 5);
  checkMultiply(arbitraryInt(1, 40), arbitraryInt(1, 40), arbitraryInt(1, 40));
}

// The only call that is large enough for the limits. In a thin matrix there would be little to reuse.
TEST_CASE("multiplies matrices of many tiles") { checkMultiply(arbitraryInt(81, 95), arbitraryInt(97, 111), 67); }

BENCHMARK("2048 x 2048 x 2048") {
  constexpr int side = 2048;
  measure({.flops = 2.0 * side * side * side}, [] { checkMultiply(side, side, side); });
}

SIMULATED_BENCHMARK("1024 x 1024 x 1024") {
  constexpr int side = 1024;
  measure({.flops = 2.0 * side * side * side}, [] { checkMultiply(side, side, side); });
}
