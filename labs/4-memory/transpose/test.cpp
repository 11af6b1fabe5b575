#include <harness/test.h>

#include "lab.h"

static void checkTranspose(int rows, int columns) {
  auto in = randomMatrix<float>(rows, columns);
  auto out = outputMatrix<float>(columns, rows);
  CALL(transpose, in, out, rows, columns);
  checkEqual(out, [&](int row, int column) { return in(column, row); });
}

TEST_CASE("transposes square matrices of whole tiles") {
  for (int side : {64, 128}) checkTranspose(side, side);
}

TEST_CASE("transposes matrices of any shape") {
  for (auto [rows, columns] : shapes({{64, 128}, {33, 31}, {1, 1}, {63, 65}, {5, 700}, {1031, 1}, {257, 129}})) {
    checkTranspose(rows, columns);
  }
}

BENCHMARK("16384 x 16384 floats") {
  constexpr int side = 16384;
  measure({.bytes = 2.0 * side * side * sizeof(float)}, [] { checkTranspose(side, side); });
}

BENCHMARK("4001 x 3907 floats") {
  constexpr int rows = 4001, columns = 3907;
  measure({.bytes = 2.0 * rows * columns * sizeof(float)}, [] { checkTranspose(rows, columns); });
}
