#include <harness/test.h>

#include "lab.h"

static void checkAddMatrices(int rows, int columns) {
  auto a = randomMatrix<float>(rows, columns);
  auto b = randomMatrix<float>(rows, columns);
  auto sum = outputMatrix<float>(rows, columns);
  CALL(addMatrices, a, b, sum, rows, columns);
  checkEqual(sum, [&](int row, int column) { return afterRounding<float>(double{a(row, column)} + b(row, column)); });
}

// Small whole numbers add exactly in any order, so even one that is lost or counted twice shows.
static void checkSumRows(int rows, int columns) {
  auto matrix = randomMatrix<float>(rows, columns, wholeNumbers(1, 50));
  auto sums = outputVector<float>(rows);
  CALL(sumRows, matrix, sums, rows, columns);
  checkEqual(sums, [&](int row) {
    double sum = 0;
    for (int column = 0; column < columns; ++column) sum += matrix(row, column);
    return sum;
  });
}

// Those that are large enough for the limits are also wide enough for a warp.
static std::vector<Shape> testedShapes() {
  return shapes({{31, 33}, {1, 1}, {65, 63}, {3, 1025}, {1031, 1}, {128, 256}, {131, 257}});
}

TEST_CASE("adds matrices of any shape") {
  for (auto [rows, columns] : testedShapes()) checkAddMatrices(rows, columns);
}

TEST_CASE("adds up the rows of matrices of any shape") {
  for (auto [rows, columns] : testedShapes()) checkSumRows(rows, columns);
}

BENCHMARK("addMatrices, 8192 x 8192") {
  constexpr int side = 8192;
  measure({.bytes = 3.0 * side * side * sizeof(float)}, [] { checkAddMatrices(side, side); });
}

BENCHMARK("sumRows, 65535 x 1024") {
  constexpr int rows = 65535, columns = 1024;
  measure({.bytes = 1.0 * rows * columns * sizeof(float)}, [] { checkSumRows(rows, columns); });
}

SIMULATED_BENCHMARK("addMatrices, 2048 x 2048") {
  constexpr int side = 2048;
  measure({.bytes = 3.0 * side * side * sizeof(float)}, [] { checkAddMatrices(side, side); });
}

SIMULATED_BENCHMARK("sumRows, 32768 x 256") {
  constexpr int rows = 32768, columns = 256;
  measure({.bytes = 1.0 * rows * columns * sizeof(float)}, [] { checkSumRows(rows, columns); });
}
