#include <harness/test.h>

#include <algorithm>

#include "lab.h"

static void checkSubtracted(int rows, int columns, Distribution values) {
  auto in = randomMatrix<float>(rows, columns, values);
  auto out = outputMatrix<float>(rows, columns);
  CALL(subtractRowMax, in, out, rows, columns);
  std::vector<double> largest(rows, -INFINITY);
  for (int i = 0; i < rows * columns; ++i) largest[i / columns] = std::max<double>(largest[i / columns], in[i]);
  checkEqual(out, [&](int row, int column) { return afterRounding<float>(in(row, column) - largest[row]); });
}

// With so many rows, each lane holds the largest value of some.
TEST_CASE("handles rows that fill whole warps") {
  for (auto [rows, columns] : {Shape{512, 64}, Shape{12, 1024}}) checkSubtracted(rows, columns, between(-1, 1));
}

TEST_CASE("handles rows of any length") {
  for (auto [rows, columns] : shapes({{9, 33}, {1, 1}, {7, 5}, {30, 31}, {3, 63}, {13, 65}, {61, 257}})) {
    checkSubtracted(rows, columns, between(-1, 1));
  }
}

TEST_CASE("handles rows of negative values") {
  for (int columns : {100, 7}) checkSubtracted(5, columns, between(-2e30, -1e30));
}
