#include "course/bench.h"

#include "support/checks.h"

using namespace gpulab::course;
using gpulab::harness::Timing;

TEST_CASE("a summary has the median, the spread and the rates") {
  Measurement summary = summarise("f", Timing{8e9, 4e9, {4, 100, 3, 5, 1}, {}, 2});
  CHECK(summary.medianMilliseconds == 4);
  CHECK(summary.spread == 0.5);
  CHECK(summary.bytesPerSecond == doctest::Approx(2e12));
  CHECK(summary.flopsPerSecond == doctest::Approx(1e12));
}

TEST_CASE("a time that cannot be true is refused") {
  Target gpu{.bytesPerSecond = 3e12};
  CHECK(!implausibility(Timing{3e9, 0, {1.1, 1.1, 1.1}, {1.2, 1.2, 30}, 1}, gpu));
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {2, 2, 2}, {9, 9, 9}, 1}, gpu).value_or(""), "the judge's own clock");
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {0, 0, 0}, {0.1, 0.1, 0.1}, 1}, gpu).value_or(""), "own clock");
  CHECK_CONTAINS(implausibility(Timing{3e9, 0, {0.3, 0.3}, {0.4, 0.4}, 1}, gpu).value_or(""), "memory can move");
}
