#include "harness/protocol/narrow_float.h"

#include <doctest/doctest.h>

#include <cmath>

using gpulab::harness::Bfloat16;
using gpulab::harness::Half;

TEST_CASE("16-bit numbers have the values of their formats") {
  CHECK(Half(1.0).bits == 0x3c00);
  CHECK(Half(-65504.0).bits == 0xfbff);
  CHECK(Half(0x1p-24).bits == 1);
  CHECK(Half(65520.0).bits == 0x7c00);
  CHECK(Half(1e-300).bits == 0);
  CHECK(Bfloat16(-2.5).bits == 0xc020);
  CHECK(Bfloat16(0x1p-133).bits == 1);
  CHECK(std::isinf(double{Bfloat16(1e300)}));
  CHECK(std::isnan(double{Half(std::nan(""))}));
  CHECK(std::isnan(double{Bfloat16(std::nan(""))}));
}

TEST_CASE_TEMPLATE("16-bit numbers round to the nearest, and ties to even", Number, Half, Bfloat16) {
  int wrong = 0;
  Number below(0.0), above(0.0);
  for (above.bits = 1; std::isfinite(double{above}); below = above, ++above.bits) {
    const double middle = (below + above) / 2;
    wrong += Number(double{above}).bits != above.bits;
    wrong += Number(std::nextafter(middle, 0.0)).bits != below.bits;
    wrong += Number(std::nextafter(middle, INFINITY)).bits != above.bits;
    wrong += Number(middle).bits != (above.bits & ~1);
  }
  CHECK(above.bits >= 0x7c00);
  CHECK(wrong == 0);
}
