// The fixed-point formats and roundings here were fitted to the recording in tests/sim/hardware.
#include "arithmetic/texture.h"

#include <algorithm>
#include <cstring>

#include "arithmetic/float_format.h"

namespace gpulab::sim {
namespace {

using Addressing = Texture::Addressing;
using Channel = Texture::Channel;
using std::int64_t;
using std::uint32_t;

// The hardware places a sample to 1/256 of a texel.
constexpr int weightBits = 8;
constexpr int64_t wholeWeight = 1 << weightBits;

// A normalised coordinate is cut to this many bits after the point.
constexpr int coordinateBits = 21;
// Before blending, texels are aligned to the largest exponent in their slice, and keep this many extra low bits.
constexpr int guardBits = 4;

constexpr int64_t inBorder = -1;

bool readsAsFloat(const Texture& texture) {
  return texture.channel == Channel::floatingPoint || texture.readAsNormalizedFloat;
}

uint32_t readChannel(const Texture& texture, const std::byte* source) {
  uint32_t bits = 0;
  std::memcpy(&bits, source, texture.channelBytes);
  if (texture.channel == Channel::floatingPoint) {
    return texture.channelBytes == 4 ? bits : static_cast<uint32_t>(floatFormat.encode(halfFormat.decode(bits)));
  }
  int spare = 32 - 8 * texture.channelBytes;
  bool isSigned = texture.channel == Channel::signedInteger;
  int64_t value = isSigned ? int64_t{static_cast<std::int32_t>(bits << spare) >> spare} : int64_t{bits};
  if (!texture.readAsNormalizedFloat) return static_cast<uint32_t>(value);
  auto largest = static_cast<float>(~0U >> (spare + static_cast<int>(isSigned)));
  return std::bit_cast<uint32_t>(std::max(static_cast<float>(value) / largest, -1.0F));
}

std::size_t offsetOfTexel(const Texture& texture, std::array<int64_t, 3> index) {
  return (index[2] * texture.extent[1] + index[1]) * texture.rowBytes +
         index[0] * texture.channelCount * texture.channelBytes;
}

Texel readTexel(const Texture& texture, const std::byte* texels, std::array<int64_t, 3> index) {
  Texel texel{};
  if (std::find(index.begin(), index.end(), inBorder) != index.end()) {
    for (int channel = 0; channel < texture.channelCount; channel++)
      texel[channel] = std::bit_cast<uint32_t>(texture.border[channel]);
    return texel;
  }
  const std::byte* source = texels + offsetOfTexel(texture, index);
  for (int channel = 0; channel < texture.channelCount; channel++) {
    texel[channel] = readChannel(texture, source + channel * texture.channelBytes);
  }
  return texel;
}

// Wrapping and mirroring need normalised coordinates, and otherwise clamp.
Addressing addressingOf(const Texture& texture, int axis) {
  Addressing mode = texture.addressing[axis];
  return texture.normalizedCoordinates || mode == Addressing::border ? mode : Addressing::clamp;
}

int64_t resolveIndex(Addressing mode, int64_t index, int64_t extent) {
  switch (mode) {
    case Addressing::wrap: return (index % extent + extent) % extent;
    case Addressing::mirror: {
      int64_t inPeriod = resolveIndex(Addressing::wrap, index, 2 * extent);
      return std::min(inPeriod, 2 * extent - 1 - inPeriod);
    }
    case Addressing::border: return index >= 0 && index < extent ? index : inBorder;
    default: return std::clamp<int64_t>(index, 0, extent - 1);
  }
}

// Along one axis: the two texels that a sample lies between, and the share of the second.
struct Span {
  std::array<int64_t, 2> indices{};
  int64_t weight = 0;
};

Span locate(const Texture& texture, int axis, float coordinate, bool filters) {
  auto extent = static_cast<int64_t>(texture.extent[axis]);
  Addressing mode = addressingOf(texture, axis);
  double position = std::isnan(coordinate) ? 0 : std::clamp<double>(flushSubnormal(coordinate), -0x1p30, 0x1p30);
  if (texture.normalizedCoordinates) {
    position =
        std::floor(position * powerOfTwo(coordinateBits)) * powerOfTwo(-coordinateBits) * static_cast<double>(extent);
  }
  if (!filters) return {{resolveIndex(mode, static_cast<int64_t>(std::floor(position)), extent), 0}, 0};
  auto fixed = static_cast<int64_t>(std::floor((position - 0.5) * wholeWeight + 0.5));
  if (mode == Addressing::clamp) fixed = std::clamp<int64_t>(fixed, 0, (extent - 1) * wholeWeight);
  int64_t first = fixed >> weightBits;
  return {{resolveIndex(mode, first, extent), resolveIndex(mode, first + 1, extent)}, fixed & (wholeWeight - 1)};
}

int64_t shareOf(int64_t weight, int64_t share) { return (weight * share + wholeWeight / 2) >> weightBits; }

// The weight is split along z, then x, then y, and is rounded each time. Bits 0, 1 and 2 of `corner` select the side in
// x, y and z.
int64_t cornerWeight(const std::array<Span, 3>& spans, int corner) {
  int64_t slice = (corner & 4) != 0 ? spans[2].weight : wholeWeight - spans[2].weight;
  int64_t right = shareOf(slice, spans[0].weight);
  int64_t column = (corner & 1) != 0 ? right : slice - right;
  int64_t lower =
      (corner & 1) != 0 ? shareOf(column, spans[1].weight) : column - shareOf(column, wholeWeight - spans[1].weight);
  return (corner & 2) != 0 ? lower : column - lower;
}

using Corners = std::array<double, 8>;

double blendFloats(const Corners& weights, const Corners& values, FloatFormat format) {
  double sum = 0;
  for (int first : {0, 4}) {
    double largest = 0;
    for (int corner = first; corner < first + 4; corner++) largest = std::max(largest, std::abs(values[corner]));
    int exponent = largest > 0 && std::isfinite(largest) ? std::ilogb(largest) : 0;
    double unit = powerOfTwo(exponent - format.fractionBits - guardBits);
    for (int corner = first; corner < first + 4; corner++)
      sum += weights[corner] * std::trunc(values[corner] / unit) * unit;
  }
  return format.decode(format.encode(sum, Rounding::nearestAway));
}

// Normalised integers are blended as 16-bit ones, whatever their own width.
double blendIntegers(const Corners& weights, const Corners& values, double largest) {
  double sum = 0;
  for (int corner = 0; corner < 8; corner++) sum += weights[corner] * std::rint(values[corner] * largest);
  return std::floor(sum + 0.5) / largest;
}

uint32_t blendChannel(const Texture& texture, const Corners& weights, const Corners& values) {
  if (texture.channel != Channel::floatingPoint) {
    return floatFormat.encode(
        blendIntegers(weights, values, texture.channel == Channel::signedInteger ? INT16_MAX : UINT16_MAX));
  }
  return floatFormat.encode(blendFloats(weights, values, texture.channelBytes == 2 ? halfFormat : floatFormat));
}

Texel blend(const Texture& texture, const std::byte* texels, const std::array<Span, 3>& spans) {
  Corners weights{};
  std::array<Corners, 4> values{};
  for (int corner = 0; corner < 8; corner++) {
    weights[corner] = static_cast<double>(cornerWeight(spans, corner)) / wholeWeight;
    if (weights[corner] == 0) continue;
    Texel texel =
        readTexel(texture, texels,
                  {spans[0].indices[corner & 1], spans[1].indices[corner >> 1 & 1], spans[2].indices[corner >> 2]});
    for (int channel = 0; channel < 4; channel++) values[channel][corner] = std::bit_cast<float>(texel[channel]);
  }
  Texel result{};
  for (int channel = 0; channel < texture.channelCount; channel++)
    result[channel] = blendChannel(texture, weights, values[channel]);
  return result;
}

std::array<Span, 3> locateAll(const Texture& texture, int dimensions, std::array<float, 3> position, int layer,
                              bool filters) {
  std::array<Span, 3> spans{};
  if (dimensions < 3) {
    auto lastLayer = static_cast<int64_t>(texture.extent[2]) - 1;
    spans[2].indices[0] = std::min<int64_t>(static_cast<uint32_t>(layer), lastLayer);
  }
  // A 1D texture is sampled as a 2D one at y = 0. So with border addressing in y, the filter blends in the border.
  if (dimensions == 1) position[1] = 0;
  for (int axis = 0; axis < std::max(dimensions, 2); axis++)
    spans[axis] = locate(texture, axis, position[axis], filters);
  return spans;
}

}  // namespace

std::optional<std::size_t> nearestTexel(const Texture& texture, int dimensions, std::array<float, 3> position,
                                        int layer) {
  const std::array<Span, 3> spans = locateAll(texture, dimensions, position, layer, false);
  const std::array index{spans[0].indices[0], spans[1].indices[0], spans[2].indices[0]};
  return std::ranges::count(index, inBorder) == 0 ? std::optional(offsetOfTexel(texture, index)) : std::nullopt;
}

Texel sampleTexture(const Texture& texture, const std::byte* texels, int dimensions, std::array<float, 3> position,
                    int layer) {
  const bool filters = texture.linearFilter && readsAsFloat(texture);
  const std::array<Span, 3> spans = locateAll(texture, dimensions, position, layer, filters);
  if (filters) return blend(texture, texels, spans);
  return readTexel(texture, texels, {spans[0].indices[0], spans[1].indices[0], spans[2].indices[0]});
}

Texel fetchTexel(const Texture& texture, const std::byte* texels, std::int32_t index) {
  if (index < 0 || static_cast<std::size_t>(index) >= texture.extent[0]) return {};
  return readTexel(texture, texels, {index, 0, 0});
}

}  // namespace gpulab::sim
