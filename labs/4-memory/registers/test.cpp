#include <harness/test.h>

#include <algorithm>
#include <array>

#include "lab.h"

static void checkMedian(int pixels, Distribution brightness) {
  auto frames = randomMatrix<float>(frameCount, pixels, brightness);
  auto median = outputVector<float>(pixels);
  CALL(medianOfFrames, frames, median, pixels);
  checkEqual(median, [&](int pixel) {
    std::array<float, frameCount> values{};
    for (int frame = 0; frame < frameCount; ++frame) values[frame] = frames(frame, pixel);
    std::ranges::sort(values);
    return values[frameCount / 2];
  });
}

TEST_CASE("finds the medians of a few pixels") {
  for (int pixels : sizes({33, 1, 63})) checkMedian(pixels, between(-1, 1));
}

TEST_CASE("finds the median where values repeat") { checkMedian(65, wholeNumbers(0, 20)); }

TEST_CASE("finds the medians of many blocks of pixels") { checkMedian(1031, between(-1, 1)); }

BENCHMARK("75 frames of 1280 x 720") {
  constexpr int pixels = 1280 * 720;
  measure({.bytes = (frameCount + 1.0) * pixels * sizeof(float)}, [] { checkMedian(pixels, between(-1, 1)); });
}

SIMULATED_BENCHMARK("75 frames of 640 x 360") {
  constexpr int pixels = 640 * 360;
  measure({.bytes = (frameCount + 1.0) * pixels * sizeof(float)}, [] { checkMedian(pixels, between(-1, 1)); });
}
