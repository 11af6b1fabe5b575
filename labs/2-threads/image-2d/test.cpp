#include <harness/test.h>

#include <algorithm>
#include <array>

#include "lab.h"

using Byte = unsigned char;

// A house on the left, and the sun on the right.
static std::array<Byte, 3> sceneColour(int x, int y) {
  auto inBox = [&](int left, int top, int right, int bottom) {
    return x >= left && x < right && y >= top && y < bottom;
  };
  if (inBox(55, 110, 75, 150)) return {70, 40, 20};                                   // Door
  if (inBox(90, 100, 115, 122)) return {40, 90, 160};                                 // Window
  if (inBox(40, 85, 130, 150)) return {245, 235, 210};                                // Wall
  if (y < 85 && y - 35 > std::abs(x - 85) * 5 / 6) return {150, 30, 30};              // Roof
  if (std::hypot(x - 205, y - 40) < 22) return {255, 250, 170};                       // Sun
  if (y > 142 + 6 * std::sin(x / 25.0)) return {30, static_cast<Byte>(280 - y), 40};  // Grass
  return {static_cast<Byte>(60 + y / 2), static_cast<Byte>(120 + y / 2), 235};        // Sky
}

static Array<Byte> scene() {
  constexpr int width = 260, height = 180;
  std::vector<Byte> bytes;
  for (int pixel = 0; pixel < width * height; ++pixel) {
    for (Byte channel : sceneColour(pixel % width, pixel / width)) bytes.push_back(channel);
  }
  auto rgb = inputVector(bytes);
  rgb.data.extents = {height, width, 3};
  return rgb;
}

static Array<Byte> noise(size_t height, size_t width) { return randomArray<Byte>({height, width, 3}); }

static Observed checkMirrored(Array<Byte> rgb) {
  int height = rgb.data.extents[0], width = rgb.data.extents[1];
  auto grey = outputMatrix<Byte>(height, width);
  auto run = CALL(mirrorToGrey, rgb, grey, width, height);
  offerPicture(grey);
  checkEqual(grey, [&](int row, int column) {
    int source = width - 1 - column;
    return (77 * rgb(row, source, 0) + 150 * rgb(row, source, 1) + 29 * rgb(row, source, 2)) / 256;
  });
  return run;
}

// The largest image, and so the one that --png writes.
TEST_CASE("mirrors a picture of a house") {
  Observed run = checkMirrored(scene());
  auto usesY = [](const auto& launch) { return launch.grid[1] > 1 || launch.block[1] > 1; };
  if (run.launches.empty()) return;
  CHECK_LIMIT("two-dimensions", atLeast(std::ranges::count_if(run.launches, usesY), 1),
              "this lab is about launches of two dimensions: let y count the rows");
}

TEST_CASE("mirrors square images") {
  for (int side : {64, 1, 33}) checkMirrored(noise(side, side));
}

TEST_CASE("mirrors wide and tall images") {
  for (auto [height, width] : shapes({{31, 65}, {63, 17}, {1, 1025}, {1031, 1}, {257, 127}})) {
    checkMirrored(noise(height, width));
  }
}
