#include <harness/test.h>

#include "lab.h"

static void checkMultiply(int rows, int columns, int depth) {
  auto a = randomMatrix<float>(rows, depth);
  auto b = randomMatrix<float>(depth, columns);
  auto c = outputMatrix<float>(rows, columns);
  CALL(multiply, a, b, c, rows, columns, depth);
  // This is far tighter than TF32, the 10-bit format that tensor cores can take floats in.
  checkEqual(c, [&](int row, int column) {
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += double{a(row, k)} * b(k, column);
    return afterSummingRandomTerms<float>(sum, depth, 2);
  });
}

TEST_CASE("multiplies matrices whose rows are whole float4s") {
  checkMultiply(64, 64, 32);
  checkMultiply(131, 68, 20);
  checkMultiply(5, 260, 4);
}

TEST_CASE("multiplies matrices of any shape") {
  checkMultiply(65, 63, 33);
  checkMultiply(1, 1, 1);
  checkMultiply(31, 36, 17);
  checkMultiply(33, 129, 8);
  checkMultiply(257, 1, 3);
  checkMultiply(arbitraryInt(1, 60), arbitraryInt(1, 60), arbitraryInt(1, 40));
}

// Only these calls are large enough for the limits. The first fills most of a tile of any size.
TEST_CASE("multiplies matrices of many tiles") {
  checkMultiply(arbitraryInt(241, 255), arbitraryInt(121, 127), 47);
  if (!isSimulated()) checkMultiply(arbitraryInt(1700, 1800), 4 * arbitraryInt(425, 450), 4 * arbitraryInt(5, 9));
}

static void measureMultiply(int rows, int columns, int depth) {
  double floats = 1.0 * rows * depth + 1.0 * depth * columns + 1.0 * rows * columns;
  Work work{.bytes = floats * sizeof(float), .flops = 2.0 * rows * columns * depth};
  auto test = [=] { checkMultiply(rows, columns, depth); };
  measure(work, test, /*samples=*/1024);
}

BENCHMARK("4096 x 4096 x 4096") { measureMultiply(4096, 4096, 4096); }
BENCHMARK("1024 x 1024 x 1024") { measureMultiply(1024, 1024, 1024); }
BENCHMARK("4000 x 4100 x 3900") { measureMultiply(4000, 4100, 3900); }

SIMULATED_BENCHMARK("2048 x 2048 x 512") { measureMultiply(2048, 2048, 512); }
