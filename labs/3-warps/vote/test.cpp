#include <harness/test.h>

#include "lab.h"

// The range is small, so that some values equal the threshold.
static void checkKept(int rows, int columns, int threshold) {
  auto in = randomMatrix<int>(rows, columns, wholeNumbers(-200, 200));
  auto kept = outputMatrix<int>(rows, columns);
  auto counts = outputVector<int>(rows);
  CALL(keepAbove, in, kept, counts, rows, columns, threshold);

  std::vector<std::vector<int>> above(rows);
  for (int i = 0; i < rows * columns; ++i) {
    if (in[i] > threshold) above[i / columns].push_back(in[i]);
  }
  checkEqual(counts, [&](int row) { return above[row].size(); });
  checkEqual(kept, [&](int row, int place) { return place < counts[row] ? above[row][place] : kept(row, place); });
}

// The limits in lab.toml are for this call.
TEST_CASE("keeps about half of many long rows") { checkKept(61, 512, arbitraryInt(-20, 20)); }

TEST_CASE("handles rows of any length") {
  for (auto [rows, columns] : shapes({{9, 33}, {1, 1}, {7, 5}, {30, 31}, {3, 63}, {13, 65}, {5, 1031}})) {
    checkKept(rows, columns, arbitraryInt(-150, -1));
  }
}

TEST_CASE("keeps everything, a few, or nothing") {
  for (int threshold : {-201, 190, 200}) checkKept(6, 131, threshold);
}
