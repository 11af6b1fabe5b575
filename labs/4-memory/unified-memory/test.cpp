#include <harness/test.h>

#include "lab.h"

// Keys repeat, different keys share a bucket, and many queries match nothing.
static void checkCounts(int keyCount, int queryCount) {
  int largest = 2 * keyCount;
  auto keys = onHost(randomVector<int>(keyCount, wholeNumbers(0, largest)));
  auto queries = onHost(randomVector<int>(queryCount, wholeNumbers(0, largest)));
  auto counts = onHost(outputVector<int>(queryCount));
  CALL(countMatches, keys, keyCount, queries, counts, queryCount);

  std::vector<int> timesSeen(largest + 1);
  for (int i = 0; i < keyCount; ++i) ++timesSeen[keys[i]];
  checkEqual(counts, [&](int i) { return timesSeen[queries[i]]; });
}

TEST_CASE("answers a few queries") {
  for (int queryCount : sizes({33, 1, 31, 63, 65, 255, 257})) checkCounts(arbitraryInt(2, 100), queryCount);
}

TEST_CASE("searches a table of one key") { checkCounts(1, 100); }

TEST_CASE("searches a table of many pages") { checkCounts(arbitraryInt(10'000, 12'000), 20'011); }

BENCHMARK("2^18 keys, 2^21 queries") {
  measure({.includesHost = true}, [] { checkCounts(1 << 18, 1 << 21); });
}
