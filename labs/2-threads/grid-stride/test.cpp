#include <harness/test.h>

#include "lab.h"

constexpr int noCap = std::numeric_limits<int>::max();
constexpr int largeArray = 100'000;

static void checkSaxpy(int n, int maxBlocks) {
  float a = static_cast<float>(randomInt(5, 15)) / 4;
  auto x = randomVector<float>(n, between(1, 2));
  auto before = randomVector<float>(n, between(1, 2));
  auto y = inPlace(before);
  auto run = CALL(saxpy, a, x, y, n, maxBlocks);
  checkEqual(y, [&](size_t i) { return afterRounding<float>(double{a} * x[i] + before[i], 2); });

  std::uint64_t blocks = 0;
  for (const auto& launch : run.launches) blocks += launch.grid[0] * launch.grid[1] * launch.grid[2];
  CHECK_LIMIT("few-blocks", atMost(blocks, maxBlocks),
              "this launched {} blocks in all, and maxBlocks is {}; let each thread do several elements", blocks,
              maxBlocks);
  if (blocks == 0 || maxBlocks == 1 || n < largeArray) return;
  CHECK_LIMIT("several-blocks", atLeast(blocks, 2),
              "one block did all the work; share a large array among the {} allowed", maxBlocks);
}

static void timeSaxpy(int n) {
  measure({.bytes = 3.0 * n * sizeof(float), .flops = 2.0 * n}, [n] { checkSaxpy(n, noCap); });
}

TEST_CASE("works when the grid has a thread for each element") {
  for (int n : sizes({1000, 1, 31, 33, 63, 65, 255, 257, 0})) checkSaxpy(n, 1024);
}

TEST_CASE("works with a single block") {
  for (int n : sizes({1025, 2, 4099})) checkSaxpy(n, 1);
}

TEST_CASE("works with far fewer threads than elements") {
  checkSaxpy(16'384, 4);
  for (int n : sizes({20'011, 100'003})) checkSaxpy(n, arbitraryInt(2, 7));
}

BENCHMARK("2^28 floats") { timeSaxpy(1 << 28); }
BENCHMARK("2^20 floats") { timeSaxpy(1 << 20); }
BENCHMARK("50,000,017 floats") { timeSaxpy(50'000'017); }

SIMULATED_BENCHMARK("2^24 floats") { timeSaxpy(1 << 24); }
