#include <harness/test.h>

#include "lab.h"

// Small whole numbers add exactly in any order.
static void checkRunningSums(int rows, int columns) {
  auto in = randomMatrix<float>(rows, columns, wholeNumbers(1, 50));
  auto out = outputMatrix<float>(rows, columns);
  CALL(runningSums, in, out, rows, columns);
  checkEqual(out, [&](int row, int column) {
    double sum = 0;
    for (int before = 0; before <= column; ++before) sum += in(row, before);
    return sum;
  });
}

TEST_CASE("sums along the rows of small matrices") {
  for (auto [rows, columns] : shapes({{31, 33}, {1, 1}, {33, 31}, {63, 65}, {65, 2}, {3, 128}, {1031, 1}})) {
    checkRunningSums(rows, columns);
  }
}

TEST_CASE("sums along rows of an even length") {
  for (int columns : {32, 48, 64, 128}) checkRunningSums(arbitraryInt(257, 300), columns);
}

TEST_CASE("sums along rows of an odd length") {
  for (int columns : {63, 95, 127}) checkRunningSums(arbitraryInt(193, 257), columns);
}

BENCHMARK("2^20 x 64 floats") {
  constexpr int rows = 1 << 20, columns = 64;
  measure({.bytes = 2.0 * rows * columns * sizeof(float)}, [] { checkRunningSums(rows, columns); });
}

SIMULATED_BENCHMARK("2^17 x 64 floats") {
  constexpr int rows = 1 << 17, columns = 64;
  measure({.bytes = 2.0 * rows * columns * sizeof(float)}, [] { checkRunningSums(rows, columns); });
}
