#include <harness/references.h>
#include <harness/test.h>

#include "lab.h"

constexpr unsigned largestKey = std::numeric_limits<unsigned>::max();

static void checkSort(Array<unsigned> in) {
  int n = static_cast<int>(in.size());
  auto out = outputVector<unsigned>(n);
  auto scratch = scratchVector<unsigned>(scratchSize(n));
  CALL(sortKeys, in, out, n, scratch);
  checkEqual(out, sortedAt, in);
}

static void timeSort(int n) {
  measure({.bytes = 2.0 * n * sizeof(unsigned)}, [n] { checkSort(randomVector<unsigned>(n)); });
}

TEST_CASE("sorts a few keys") {
  checkSort(randomVector<unsigned>(20, wholeNumbers(0, 99)));
  for (int n : sizes({1, 31, 33, 63, 65, 257, 0})) checkSort(randomVector<unsigned>(n));
}

TEST_CASE("sorts keys that share most of their digits") {
  checkSort(randomVector<unsigned>(1025, wholeNumbers(0, 700)));
  checkSort(randomVector<unsigned>(2049, wholeNumbers(largestKey - 2, largestKey)));

  std::vector<unsigned> descending(1000);
  unsigned key = randomInt(1 << 20, 1 << 30);
  for (unsigned& element : descending) element = key -= randomInt(0, 3);
  checkSort(inputVector(descending));
}

TEST_CASE("sorts the keys of many blocks") {
  for (int n : {16'384, arbitraryInt(2050, 10'000), 70'001}) checkSort(randomVector<unsigned>(n));
}

BENCHMARK("2^28 keys") { timeSort(1 << 28); }
BENCHMARK("2^20 keys") { timeSort(1 << 20); }
BENCHMARK("50,000,017 keys") { timeSort(50'000'017); }

SIMULATED_BENCHMARK("2^20 keys") { timeSort(1 << 20); }
