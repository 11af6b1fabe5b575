#include <harness/test.h>

#include "lab.h"

// Eighths of small whole numbers are exact, in any order.
static void checkHalved(size_t width, size_t height, size_t depth) {
  auto in = randomArray<float>({2 * depth, 2 * height, 2 * width}, wholeNumbers(-10'000, 10'000));
  auto out = outputArray<float>({depth, height, width});
  CALL(halveVolume, in, out, width, height, depth);
  checkEqual(out, [&](int z, int y, int x) {
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner)
      sum += in(2 * z + corner / 4, 2 * y + corner / 2 % 2, 2 * x + corner % 2);
    return sum / 8;
  });
}

TEST_CASE("halves cubes") {
  for (int side : {32, 1, 9}) checkHalved(side, side, side);
}

TEST_CASE("halves volumes whose three sides differ") {
  checkHalved(65, 19, 11);
  checkHalved(33, 7, 31);
  checkHalved(5, 63, 3);
  checkHalved(arbitraryInt(24, 40), arbitraryInt(12, 23), arbitraryInt(2, 11));
}

TEST_CASE("halves volumes that are long in one direction") {
  checkHalved(251, 2, 1);
  checkHalved(1, 251, 2);
  checkHalved(2, 1, 251);
}
