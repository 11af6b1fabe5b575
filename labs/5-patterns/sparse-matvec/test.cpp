#include <harness/test.h>

#include <numeric>

#include "lab.h"

// Small whole numbers add exactly in any order, so even one entry that is lost or counted twice shows.
static void checkProduct(const std::vector<int>& rowLengths, int columnCount) {
  int rows = static_cast<int>(rowLengths.size());
  std::vector<int> starts(rows + 1);
  std::partial_sum(rowLengths.begin(), rowLengths.end(), starts.begin() + 1);

  auto rowStarts = inputVector(starts);
  auto columns = randomVector<int>(starts.back(), wholeNumbers(0, columnCount - 1));
  auto values = randomVector<float>(starts.back(), wholeNumbers(1, 9));
  auto x = randomVector<float>(columnCount, wholeNumbers(-30, 30));
  auto y = outputVector<float>(rows);
  CALL(multiplySparse, rowStarts, columns, values, x, y, rows);
  checkEqual(y, [&](int row) {
    double sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; ++entry) sum += double{values[entry]} * x[columns[entry]];
    return sum;
  });
}

static std::vector<int> randomLengths(int rows, int shortest, int longest) {
  std::vector<int> lengths(rows);
  for (int& length : lengths) length = arbitraryInt(shortest, longest);
  return lengths;
}

TEST_CASE("multiplies matrices with short rows") {
  for (int rows : sizes({33, 1, 31, 63, 65, 257, 1025})) checkProduct(randomLengths(rows, 1, 5), arbitraryInt(1, 300));
}

TEST_CASE("multiplies rows of every length") { checkProduct({31, 32, 33, 1, 63, 64, 65, 255, 257, 1025}, 211); }

TEST_CASE("gives 0 for an empty row") {
  checkProduct({0, 3, 0, 0, 40, 0}, 17);
  checkProduct({0, 0, 0}, 5);
}

// The only call that is large enough for the limits, which count on a fifth of the entries being in one row.
TEST_CASE("multiplies a matrix with one very long row") {
  std::vector<int> lengths = randomLengths(601, 0, 80);
  lengths[arbitraryInt(0, 600)] = 6007;
  checkProduct(lengths, 1009);
}

static void measureProduct(const std::vector<int>& rowLengths) {
  constexpr int columnCount = 1 << 16;
  double entries = std::accumulate(rowLengths.begin(), rowLengths.end(), 0.0);
  measure({.bytes = entries * (sizeof(int) + sizeof(float))}, [&] { checkProduct(rowLengths, columnCount); });
}

BENCHMARK("2^18 rows of 64 to 192 entries") { measureProduct(randomLengths(1 << 18, 64, 192)); }

BENCHMARK("the same, with 16 rows of 50,000") {
  std::vector<int> lengths = randomLengths(1 << 18, 64, 192);
  for (size_t row = 0; row < lengths.size(); row += lengths.size() / 16) lengths[row] = 50'000;
  measureProduct(lengths);
}

SIMULATED_BENCHMARK("2^15 rows of 64 to 192 entries") { measureProduct(randomLengths(1 << 15, 64, 192)); }
