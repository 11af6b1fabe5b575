#include <harness/test.h>

#include "lab.h"

static Observed checkLayer(Array<int8_t> x, Array<int8_t> w, int m, int n, int k) {
  auto xScales = randomVector<float>(m, between(0.001, 0.1));
  auto wScales = randomVector<float>(n, between(0.001, 0.1));
  auto y = outputMatrix<float>(m, n);
  auto run = CALL(quantizedMatmul, x, xScales, w, wScales, y, m, n, k);
  checkEqual(y, [&](int row, int column) {
    double sum = 0;
    for (int i = 0; i < k; ++i) sum += x[row * k + i] * w[column * k + i];
    return afterRounding<float>(sum * xScales[row] * wScales[column], 3);
  });
  return run;
}

static Observed checkRandomLayer(int m, int n, int k) {
  return checkLayer(randomMatrix<int8_t>(m, k), randomMatrix<int8_t>(n, k), m, n, k);
}

// Other kernels may pad the inputs beforehand, or finish the edges afterwards, but not go over the whole result again.
static void checkEpilogueIsFused(const Observed& run, std::uint64_t outputBytes) {
  bool hasMultiplied = false;
  for (const auto& launch : run.launches) {
    if (launch.counters.tensorFlops > 0) {
      hasMultiplied = true;
    } else if (hasMultiplied) {
      auto wholeRewrites = launch.counters.bytesWritten / outputBytes;
      CHECK_LIMIT("scaled-in-the-same-kernel", atMost(wholeRewrites, 0),
                  "{} writes all of y a second time; scale the sums before they are stored", launch.kernel);
    }
  }
}

TEST_CASE("multiplies matrices of whole tiles") {
  checkRandomLayer(16, 16, 16);
  checkRandomLayer(32, 64, 48);
}

TEST_CASE("multiplies matrices of any shape") {
  checkRandomLayer(17, 15, 33);
  checkRandomLayer(1, 1, 1);
  checkRandomLayer(65, 31, 63);
  checkRandomLayer(3, 257, 65);
  checkRandomLayer(19, 21, 140);
  checkRandomLayer(arbitraryInt(1, 60), arbitraryInt(1, 60), arbitraryInt(1, 60));
}

// The sums climb past 2^24, where a float starts to skip whole numbers, and then fall back to where that shows.
TEST_CASE("keeps sums exact that a float could not hold") {
  constexpr int m = 3, n = 5, k = 3001;
  std::vector<int8_t> weights(n * k);
  for (int i = 0; i < n * k; ++i) weights[i] = static_cast<int8_t>(randomInt(120, 127) * (i % k < k / 2 ? 1 : -1));
  checkLayer(randomMatrix<int8_t>(m, k, wholeNumbers(120, 127)), inputVector(weights), m, n, k);
}

// The only call that is large enough for the limits in lab.toml, which are worked out for this size.
TEST_CASE("does most of the work on tensor cores") {
  constexpr int m = 150, n = 131, k = 139;
  checkEpilogueIsFused(checkRandomLayer(m, n, k), sizeof(float) * m * n);
}

BENCHMARK("2048 x 2048 x 2048") {
  constexpr int side = 2048;
  constexpr Work work{.bytes = (2.0 + sizeof(float)) * side * side, .flops = 2.0 * side * side * side};
  measure(
      work, [] { checkRandomLayer(side, side, side); }, /*samples=*/512);
}

SIMULATED_BENCHMARK("2048 x 1024 x 512") {
  constexpr int m = 2048, n = 1024, k = 512;
  constexpr Work work{.bytes = 1.0 * (m + n) * k + 1.0 * m * n * sizeof(float), .flops = 2.0 * m * n * k};
  measure(
      work, [] { checkRandomLayer(m, n, k); }, /*samples=*/512);
}
