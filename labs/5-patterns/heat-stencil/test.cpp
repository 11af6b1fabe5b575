#include <harness/test.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lab.h"

constexpr double hottest = 100;

// A step rounds a few times at the size of the hottest cell, and only averages the errors that it inherits.
static Expected afterSteps(double temperature, int steps) {
  return {temperature, 4 * steps * hottest * std::numeric_limits<float>::epsilon()};
}

// The part of the plate that starts at (top, left), after the steps, with its own edges held fixed.
static std::vector<double> spreadInPart(const Array<float>& plate, int top, int left, Shape part, int steps) {
  auto [rows, columns] = part;
  std::vector<double> now(static_cast<size_t>(rows) * columns);
  for (int i = 0; i < rows * columns; ++i) now[i] = plate(top + i / columns, left + i % columns);
  for (std::vector<double> next = now; steps > 0; --steps, now.swap(next)) {
    for (int row = 1; row < rows - 1; ++row) {
      for (int i = row * columns + 1; i < (row + 1) * columns - 1; ++i) {
        next[i] = now[i] + rate * (now[i - columns] + now[i + columns] + now[i - 1] + now[i + 1] - 4 * now[i]);
      }
    }
  }
  return now;
}

static Array<float> afterCall(Array<float>& initial, int rows, int columns, int steps) {
  auto result = outputMatrix<float>(rows, columns);
  auto scratch = scratchVector<float>(result.size());
  CALL(spreadHeat, initial, result, scratch, rows, columns, steps);
  return result;
}

static void checkResult(const Array<float>& initial, const Array<float>& result, Shape shape, int steps) {
  std::vector<double> expected = spreadInPart(initial, 0, 0, shape, steps);
  checkEqual(result, [&](int i) { return afterSteps(expected[i], steps); });
}

static void checkRandomPlate(Shape shape, int steps) {
  auto initial = randomMatrix<float>(shape.rows, shape.columns, between(0, hottest));
  checkResult(initial, afterCall(initial, shape.rows, shape.columns, steps), shape, steps);
}

TEST_CASE("takes one step on plates of any shape") {
  for (Shape shape : shapes({{5, 7}, {1, 1}, {2, 9}, {33, 31}, {63, 65}, {3, 257}, {131, 3}})) {
    checkRandomPlate(shape, 1);
  }
}

TEST_CASE("takes any number of steps") {
  for (int steps : sizes({2, 3, 4, 5, 8, 9, 17})) checkRandomPlate({29, 43}, steps);
}

// The only call that is large enough for the limits, which count on its 12 steps.
TEST_CASE("takes many steps on a plate of many tiles") { checkRandomPlate({arbitraryInt(85, 95), 101}, 12); }

TEST_CASE("spreads the heat of a hot ring and a hot edge") {
  constexpr int rows = 48, columns = 72, steps = 30;
  std::vector<float> cells(rows * columns);
  for (int i = 0; i < rows * columns; ++i) {
    int row = i / columns, column = i % columns;
    bool isOnRing = std::abs(std::hypot(row - 24, column - 42) - 15) < 3;
    cells[i] = isOnRing || column == 0 ? hottest : 0;
  }
  auto initial = inputVector(cells);
  initial.data.extents = {rows, columns};
  auto result = afterCall(initial, rows, columns, steps);
  offerPicture(result);
  checkResult(initial, result, {rows, columns}, steps);
}

static void measureSpread(int side, int steps) {
  measure({.flops = 7.0 * side * side * steps}, [&] {
    auto initial = randomMatrix<float>(side, side, between(0, hottest));
    // Heat moves one cell in a step, so a sample depends only on the cells near it.
    checkEqual(afterCall(initial, side, side, steps), [&](int row, int column) {
      int top = std::max(row - steps, 0), left = std::max(column - steps, 0);
      Shape near{std::min(row + steps + 1, side) - top, std::min(column + steps + 1, side) - left};
      return afterSteps(spreadInPart(initial, top, left, near, steps)[(row - top) * near.columns + column - left],
                        steps);
    });
  });
}

BENCHMARK("8192 x 8192 cells, 12 steps") { measureSpread(8192, 12); }

SIMULATED_BENCHMARK("2048 x 2048 cells, 4 steps") { measureSpread(2048, 4); }
