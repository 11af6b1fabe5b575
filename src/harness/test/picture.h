// An output as a picture, for `gpulab check LAB --png OUT.png`.
#pragma once

#include <cstdint>

#include "harness/test/array.h"

namespace gpulab::harness {

// Call these after CALL and before comparing, so that a wrong result is shown too. If a test offers several pictures,
// the largest is written (the first, in a tie). Unwritten elements and NaN are magenta.

// rows x columns is grey, and rows x columns x 3 is red, green and blue.
void offerPicture(const Array<std::uint8_t>& image);

// rows x columns, from black at its least value through red and yellow to white at its greatest.
void offerPicture(const Array<float>& field);

}  // namespace gpulab::harness
