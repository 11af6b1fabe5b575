#include <harness/test.h>

#include "lab.h"

// The logarithm of the sum of a row's exponentials.
static double logOfSum(const Array<float>& in, size_t row, int columns) {
  std::vector<double> values(columns);
  for (int column = 0; column < columns; ++column) values[column] = in(row, column);
  double largest = *std::max_element(values.begin(), values.end()), sum = 0;
  for (double value : values) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

static void checkSoftmax(int rows, int columns, double low = -4, double high = 4) {
  auto in = randomMatrix<float>(rows, columns, between(low, high));
  auto out = outputMatrix<float>(rows, columns);
  CALL(softmax, in, out, rows, columns);

  // An exponential turns its argument's absolute error into a relative one, and the sum adds the root of its length.
  int roundings = static_cast<int>(16 + 4 * std::max(-low, high) + 2 * std::sqrt(columns));
  std::vector<std::optional<double>> logOfSums(rows);
  checkEqual(out, [&](size_t row, size_t column) {
    if (!logOfSums[row]) logOfSums[row] = logOfSum(in, row, columns);
    Expected expected = afterRounding<float>(std::exp(in(row, column) - *logOfSums[row]), roundings);
    expected.tolerance += std::numeric_limits<float>::min();  // Anything smaller may become 0.
    return expected;
  });
}

static void timeSoftmax(int rows, int columns) {
  constexpr size_t samples = 1024;  // Each costs the reference a whole row.
  auto test = [&] { checkSoftmax(rows, columns); };
  measure({.bytes = 2.0 * rows * columns * sizeof(float)}, test, samples);
}

TEST_CASE("normalises short rows") {
  for (auto [rows, columns] : shapes({{2, 4}, {1, 1}, {3, 31}, {5, 33}, {4, 63}, {7, 65}, {257, 5}})) {
    checkSoftmax(rows, columns);
  }
}

TEST_CASE("normalises rows that are longer than a block") {
  for (auto [rows, columns] : shapes({{3, 257}, {67, 1025}, {5, 4096}, {3, 9001}, {4, 20'011}}))
    checkSoftmax(rows, columns);
}

TEST_CASE("neither overflows nor divides by zero") {
  checkSoftmax(3, 300, 990, 1000);
  checkSoftmax(3, 77, -1000, -990);
  checkSoftmax(9, 600, -2000, 2000);
  checkSoftmax(4, 17'000, -2000, 2000);
}

BENCHMARK("32768 rows of 4096 floats") { timeSoftmax(32768, 4096); }
BENCHMARK("1024 rows of 512 floats") { timeSoftmax(1024, 512); }
BENCHMARK("10007 rows of 3001 floats") { timeSoftmax(10007, 3001); }

SIMULATED_BENCHMARK("4096 rows of 2048 floats") { timeSoftmax(4096, 2048); }
