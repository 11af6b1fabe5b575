#include "course/check/picture_file.h"

#include <png.h>

#include <algorithm>
#include <cstring>

#include "base/system/error.h"

namespace gpulab::course {
namespace {

// The tests' pictures are small, and viewers blur a picture when they enlarge it. So we scale each pixel to a square.
harness::Picture enlarged(const harness::Picture& small) {
  constexpr std::size_t comfortableSide = 800;
  std::size_t scale = std::max<std::size_t>(1, comfortableSide / std::max(small.width, small.height));
  harness::Picture large{.width = small.width * scale, .height = small.height * scale};
  large.rgb.resize(3 * large.pixelCount());
  for (std::size_t y = 0; y < large.height; ++y) {
    for (std::size_t x = 0; x < large.width; ++x) {
      std::memcpy(&large.rgb[3 * (y * large.width + x)], &small.rgb[3 * (y / scale * small.width + x / scale)], 3);
    }
  }
  return large;
}

std::string encodePng(const harness::Picture& picture) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width;
  image.height = picture.height;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgb.data(), 0, nullptr) == 0) {
    throw Error(tr("libpng could not encode the picture: {}", std::string(image.message)));
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

bool offersPicture(const Lab& lab) {
  return readFile(lab.folder / "test.cpp").find("offerPicture(") != std::string::npos;
}

std::optional<std::string> pngOf(const Outcome& outcome) {
  auto pixelsOf = [](const harness::CaseResult& result) { return result.picture.pixelCount(); };
  auto largest = std::ranges::max_element(outcome.cases, {}, pixelsOf);
  if (largest == outcome.cases.end() || pixelsOf(*largest) == 0) return std::nullopt;
  return encodePng(enlarged(largest->picture));
}

}  // namespace gpulab::course
