#include <harness/test.h>

#include "lab.h"

static void checkTranspose(int rows, int columns) {
  auto in = randomMatrix<float>(rows, columns);
  auto out = outputMatrix<float>(columns, rows);
  CALL(transpose, in, out, rows, columns);
  checkEqual(out, [&](int row, int column) { return in(column, row); });
}

static void timeTranspose(int rows, int columns) {
  measure({.bytes = 2.0 * rows * columns * sizeof(float)}, [&] { checkTranspose(rows, columns); });
}

TEST_CASE("transposes square matrices of whole tiles") {
  for (int side : {64, 128}) checkTranspose(side, side);
}

TEST_CASE("transposes matrices of any shape") {
  for (auto [rows, columns] : shapes({{64, 128}, {33, 31}, {1, 1}, {63, 65}, {5, 700}, {1031, 1}, {257, 129}})) {
    checkTranspose(rows, columns);
  }
}

BENCHMARK("16384 x 16384 floats") { timeTranspose(16384, 16384); }
BENCHMARK("1024 x 1024 floats") { timeTranspose(1024, 1024); }
BENCHMARK("4001 x 3907 floats") { timeTranspose(4001, 3907); }

SIMULATED_BENCHMARK("4096 x 4096 floats") { timeTranspose(4096, 4096); }
