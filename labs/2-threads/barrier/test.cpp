#include <harness/test.h>

#include "lab.h"

static std::vector<double> smoothed(const Array<float>& in, int row, int columns, int steps) {
  std::vector<double> ring(columns), next(columns);
  for (int i = 0; i < columns; ++i) ring[i] = in(row, i);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < columns; ++i) {
      next[i] = (ring[(i + columns - 1) % columns] + 2 * ring[i] + ring[(i + 1) % columns]) / 4;
    }
    ring.swap(next);
  }
  return ring;
}

// The values are positive, so nothing cancels, and a step rounds twice.
static void checkSmoothed(int rows, int columns, int steps) {
  auto in = randomMatrix<float>(rows, columns, between(0, 1));
  auto out = outputMatrix<float>(rows, columns);
  CALL(smoothRows, in, out, rows, columns, steps);
  std::vector<std::vector<double>> expected(rows);
  for (int row = 0; row < rows; ++row) expected[row] = smoothed(in, row, columns, steps);
  checkEqual(out, [&](int row, int column) { return afterRounding<float>(expected[row][column], 2 * steps); });
}

TEST_CASE("smooths rows once, or not at all") {
  for (int steps : {1, 0}) checkSmoothed(3, maxColumns, steps);
}

TEST_CASE("smooths many rows, many times") { checkSmoothed(131, maxColumns, arbitraryInt(12, 15)); }

TEST_CASE("smooths rows that are shorter than the block") {
  for (int columns : sizes({255, 1, 2, 31, 33, 63, 65})) checkSmoothed(arbitraryInt(1, 5), columns, arbitraryInt(2, 9));
}
