// Compares an output with what it should be. A difference ends the case. NaN equals nothing.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/language/phrase.h"
#include "harness/test/array.h"

namespace gpulab::harness {

// A reference value, computed in double, and how far from it rounding can take a right answer.
struct Expected {
  Expected(long double value, double tolerance = 0) : value(value), tolerance(tolerance) {}  // NOLINT: implicit.
  template <int fractionBits>
  Expected(NarrowFloat<fractionBits> exact) : Expected(double{exact}) {}  // NOLINT: implicit.

  long double value;
  double tolerance;
};

// The result of so many operations in T, each of which rounds once, with no cancellation between them.
template <typename T>
Expected afterRounding(double value, int operations = 1) {
  return {value, std::abs(value) * operations * epsilonOf<T>()};
}

// The tolerance for a sum in T, in any order, of `count` independent terms with mean zero and at most this magnitude.
// The partial sums grow as sqrt(count), and their independent rounding errors add another factor of sqrt(count). In the
// worst order, sequential, the error's standard deviation is about a twentieth of this tolerance. The sum itself is of
// the order of sqrt(count).
template <typename T>
Expected afterSummingRandomTerms(double sum, std::size_t count, double magnitude) {
  return {sum, static_cast<double>(count) * magnitude * epsilonOf<T>()};
}

void compare(const ArrayData& output, const std::function<Expected(std::size_t)>& expected);

// `expected` takes the output's coordinates (or one flat index) and returns a number to be met exactly, or an Expected.
template <typename T, typename Function>
void checkEqual(const Array<T>& output, Function expected) {
  static_assert(isNumber<T>, "compare other elements one by one, with CHECK");
  const Extents& extents = output.data.extents;
  compare(output.data, [&](std::size_t i) -> Expected {
    if constexpr (std::is_invocable_v<Function, std::size_t>) {
      return expected(i);
    } else if constexpr (std::is_invocable_v<Function, std::size_t, std::size_t>) {
      return expected(i / extents.back(), i % extents.back());
    } else {
      return expected(i / extents[2] / extents[1], i / extents[2] % extents[1], i % extents[2]);
    }
  });
}

// The lines of `printed` must be these groups, one after another. Within a group they may come in any order.
void checkLines(const std::string& printed, const std::vector<std::vector<std::string>>& groups);

// Tells the student that a requirement of the lab cannot be checked here. The case continues.
void leaveUnchecked(const Phrase& whatAndWhy);

// Ends the case. FAIL_BECAUSE calls it.
[[noreturn]] void failBecause(const Phrase& reason);

}  // namespace gpulab::harness
