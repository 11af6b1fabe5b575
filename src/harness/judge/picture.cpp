#include "harness/test/picture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "harness/judge/session.h"

namespace gpulab::harness {
namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour missingColour = {255, 0, 255};

bool isWanted(const ArrayData& array, bool hasPictureShape) {
  if (!hasPictureShape) throw std::logic_error("the lab's test offers a picture that is not rows x columns");
  Session& session = Session::current();
  return session.job().keepPictures && array.extents[0] * array.extents[1] > session.currentCase().picture.pixelCount();
}

void keepPicture(const Extents& extents, const std::function<Colour(std::size_t)>& colourOfPixel) {
  Picture& picture = Session::current().currentCase().picture = {.width = extents[1], .height = extents[0]};
  for (std::size_t pixel = 0; pixel < picture.pixelCount(); ++pixel) {
    for (std::uint8_t channel : colourOfPixel(pixel)) picture.rgb.push_back(channel);
  }
}

// A single byte may equal the poison value by chance, so a neighbouring byte must be poison too.
bool isUnwritten(const Array<std::uint8_t>& image, std::size_t index) {
  auto poisoned = [&](std::size_t i) { return i < image.size() && image[i] == (outputPoison >> (i % 2 * 8) & 0xff); };
  return image.data.role == Role::output && poisoned(index) && (poisoned(index - 1) || poisoned(index + 1));
}

// Red rises over the first third of 0 to 1, green over the second, and blue over the last.
Colour heatColour(double share) {
  auto channel = [&](int third) { return static_cast<std::uint8_t>(255 * std::clamp(3 * share - third, 0.0, 1.0)); };
  return {channel(0), channel(1), channel(2)};
}

}  // namespace

void offerPicture(const Array<std::uint8_t>& image) {
  const Extents& extents = image.data.extents;
  bool isColour = extents.size() == 3 && extents[2] == 3;
  if (!isWanted(image.data, isColour || extents.size() == 2)) return;
  keepPicture(extents, [&](std::size_t pixel) -> Colour {
    std::size_t first = isColour ? 3 * pixel : pixel, step = isColour ? 1 : 0;
    if (isUnwritten(image, first + step)) return missingColour;
    return {image[first], image[first + step], image[first + 2 * step]};
  });
}

void offerPicture(const Array<float>& field) {
  if (!isWanted(field.data, field.data.extents.size() == 2)) return;
  double least = INFINITY, greatest = -INFINITY;
  for (std::size_t i = 0, count = field.size(); i < count; ++i) {
    if (!std::isfinite(field[i])) continue;
    least = std::min<double>(least, field[i]);
    greatest = std::max<double>(greatest, field[i]);
  }
  keepPicture(field.data.extents, [&](std::size_t pixel) {
    if (!std::isfinite(field[pixel])) return missingColour;
    return heatColour(greatest > least ? (field[pixel] - least) / (greatest - least) : 0);
  });
}

}  // namespace gpulab::harness
