#include "harness/judge/pattern.h"

#include <functional>

#include "harness/test/compare.h"
#include "support/checks.h"

using namespace gpulab;
using namespace gpulab::harness;

namespace {

std::string patternOf(const Extents& extents, const std::function<bool(size_t)>& isWrong,
                      size_t Mismatches::*state = nullptr) {
  Mismatches mismatches;
  for (size_t i = 0; i < extents[0] * (extents.size() > 1 ? extents[1] : 1); ++i) {
    if (isWrong(i)) mismatches.indices.push_back(i);
  }
  if (state != nullptr) mismatches.*state = mismatches.indices.size();
  return describePattern(mismatches, extents).text();
}

}  // namespace

TEST_CASE("patterns in a vector") {
  CHECK(patternOf(
            {1048}, [](size_t i) { return i >= 1024; }, &Mismatches::unwritten) ==
        "the last 24 elements were never written");
  CHECK(patternOf(
            {9}, [](size_t i) { return i == 0; }, &Mismatches::zero) == "the first element is zero");
  CHECK(patternOf(
            {9}, [](size_t) { return true; }, &Mismatches::notANumber) == "all 9 elements are NaN");
  CHECK(patternOf({1}, [](size_t) { return true; }) == "the only element is wrong");
  CHECK(patternOf({99}, [](size_t i) { return i / 10 == 3; }) == "elements 30 to 39 are wrong");
  CHECK(patternOf({99}, [](size_t i) { return i % 32 == 31; }) == "one element in every 32, from 31 to 95, is wrong");
  CHECK(patternOf({99}, [](size_t i) { return i == 1 || i == 2 || i == 50; }) == "3 of the 99 elements are wrong");
}

TEST_CASE("patterns in a matrix") {
  CHECK(patternOf({6, 10}, [](size_t i) { return i / 10 >= 4; }) == "the last 2 rows are wrong");
  CHECK(patternOf({6, 10}, [](size_t i) { return i % 10 == 3; }) == "column 3 is wrong");
  CHECK(patternOf(
            {6, 10}, [](size_t i) { return i / 10 >= 4 || i % 10 == 9; }, &Mismatches::unwritten) ==
        "the last 2 rows and the last column were never written");
  CHECK(patternOf({6, 10}, [](size_t i) { return i / 10 != i % 10; }) == "54 of the 60 elements are wrong");
}

TEST_CASE("whole numbers cover their range, and fractions stay within theirs") {
  std::vector<int> seen(7);
  for (std::uint64_t i = 0; i < 7000; ++i) {
    ++seen.at(static_cast<size_t>(Recipe{wholeNumbers(-3, 3), 1}.at(i) + 3));
    double fraction = Recipe{between(2, 5), 1}.at(i);
    REQUIRE((fraction >= 2 && fraction < 5));
  }
  for (int count : seen) CHECK(std::abs(count - 1000) < 150);
}

TEST_CASE("the tolerance of a sum admits the worst order, and is far below the sum itself") {
  for (size_t count : {2, 30, 1000, 20'011}) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      float oneByOne = 0;
      double exact = 0;
      for (size_t i = 0; i < count; ++i) {
        auto term = static_cast<float>(Recipe{between(-1, 1), randomBits(seed, 0)}.at(i));
        oneByOne += term;
        exact += term;
      }
      double tolerance = afterSummingRandomTerms<float>(exact, count, 1).tolerance;
      REQUIRE(std::abs(oneByOne - exact) <= tolerance);
      REQUIRE(tolerance < 1e-4 * std::sqrt(count));
    }
  }
}
