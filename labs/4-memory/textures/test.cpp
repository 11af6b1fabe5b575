#include <harness/test.h>

#include <algorithm>
#include <cmath>

#include "lab.h"

// A texture unit rounds the position along each axis, and then the four weights, to 1/256. Pixels differ by at most 1.
constexpr double tolerance = 4.0 / 256;

// Along one axis: the two pixels of the input that a pixel of the output lies between, and the share of the second.
struct Neighbours {
  int first, second;
  double share;
};

static Neighbours neighboursOf(int outIndex, int outSize, int inSize) {
  double position = std::clamp((outIndex + 0.5) * inSize / outSize - 0.5, 0.0, inSize - 1.0);
  int first = static_cast<int>(position);
  return {first, std::min(first + 1, inSize - 1), position - first};
}

static void checkResize(Shape from, Shape to) {
  int inRows = from.rows, inColumns = from.columns, outRows = to.rows, outColumns = to.columns;
  auto in = randomMatrix<float>(inRows, inColumns, between(0, 1));
  auto out = outputMatrix<float>(outRows, outColumns);
  CALL(resizeImage, in, inRows, inColumns, out, outRows, outColumns);
  checkEqual(out, [&](int row, int column) {
    Neighbours x = neighboursOf(column, outColumns, inColumns), y = neighboursOf(row, outRows, inRows);
    auto alongRow = [&](int inRow) { return std::lerp(in(inRow, x.first), in(inRow, x.second), x.share); };
    return Expected(std::lerp(alongRow(y.first), alongRow(y.second), y.share), tolerance);
  });
}

TEST_CASE("keeps an image of the same size as it is") {
  for (Shape shape : shapes({{16, 16}, {1, 1}, {31, 33}, {65, 63}})) checkResize(shape, shape);
}

TEST_CASE("enlarges an image smoothly, up to its edges") {
  checkResize({4, 4}, {16, 16});
  checkResize({1, 7}, {3, 1025});
  checkResize({arbitraryInt(20, 60), arbitraryInt(20, 60)}, {131, 257});
}

TEST_CASE("shrinks an image, or changes its proportions") {
  checkResize({61, 97}, {15, 17});
  checkResize({9, 101}, {257, 1});
}
