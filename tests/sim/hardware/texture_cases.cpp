#include "texture_cases.h"

#include <cstring>
#include <random>

#include "arithmetic/float_format.h"

namespace gpulab::hardware {
namespace {

using sim::Texture;
using Channel = Texture::Channel;

struct Format {
  const char* name;
  Channel channel;
  int bytes;
  int count;
  bool normalized;
};

constexpr Format plainFloat{"float", Channel::floatingPoint, 4, 1, false};
constexpr Format otherFormats[] = {{"float4", Channel::floatingPoint, 4, 4, false},
                                   {"half2", Channel::floatingPoint, 2, 2, false},
                                   {"normalized uchar4", Channel::unsignedInteger, 1, 4, true},
                                   {"normalized char", Channel::signedInteger, 1, 1, true},
                                   {"normalized ushort", Channel::unsignedInteger, 2, 1, true},
                                   {"normalized short2", Channel::signedInteger, 2, 2, true},
                                   {"char2", Channel::signedInteger, 1, 2, false},
                                   {"ushort", Channel::unsignedInteger, 2, 1, false},
                                   {"int", Channel::signedInteger, 4, 1, false}};

void fillTexels(TextureCase& test, std::mt19937& random) {
  const Texture& texture = test.texture;
  test.texels.resize(texture.rowBytes * texture.extent[1] * texture.extent[2]);
  for (std::size_t offset = 0; offset < test.texels.size(); offset += texture.channelBytes) {
    std::uint64_t bits = random();
    if (texture.channel == Channel::floatingPoint) {
      bits = (texture.channelBytes == 2 ? sim::halfFormat : sim::floatFormat)
                 .encode(static_cast<std::int32_t>(bits) * 0x1p-31);
    }
    std::memcpy(&test.texels[offset], &bits, texture.channelBytes);
  }
}

// From a texture's width before it to one after. Every other position is on a texel's edge or centre.
void choosePositions(TextureCase& test, int count, std::mt19937& random) {
  constexpr float oddities[] = {NAN, INFINITY, -INFINITY, -0.0F, 1e-40F, -1e-40F, 1000.3F, -1000.3F};
  for (int sample = 0; sample < count; sample++) {
    std::array<float, 3> position{};
    for (int axis = 0; axis < std::max(test.dimensions, 1); axis++) {
      auto extent = static_cast<double>(test.texture.extent[axis]);
      double share = static_cast<double>(random()) * 0x1p-32;
      double texels = (sample % 3 == 0 ? 3 * share - 1 : share) * extent;
      if (sample % 4 == 0) texels = std::floor(2 * texels) / 2;
      position[axis] = static_cast<float>(test.texture.normalizedCoordinates ? texels / extent : texels);
    }
    if (test.dimensions == 0) {
      position[0] = std::floor(position[0]);
    } else if (sample < static_cast<int>(std::size(oddities))) {
      position[0] = oddities[sample];
    }
    if (test.layered) position[2] = static_cast<float>(sample % 6 - 1);
    test.positions.push_back(position);
  }
}

TextureCase makeCase(const Format& format, int dimensions, bool layered, int addressing, bool filters, bool normalized,
                     int density) {
  constexpr const char* addressingNames[] = {" wrap", " clamp", " mirror", " border"};
  TextureCase test;
  test.name = "texture " + std::to_string(dimensions) + (layered ? "D layered " : "D ") + format.name +
              addressingNames[addressing] + (filters ? " linear" : " point") + (normalized ? " normalized" : "");
  test.dimensions = dimensions;
  test.layered = layered;
  Texture& texture = test.texture;
  texture.extent = {dimensions == 2 ? 8U : 11U, dimensions > 1 ? 5U : 1U, dimensions == 3 || layered ? 3U : 1U};
  texture.rowBytes = texture.extent[0] * format.bytes * format.count;
  texture.channel = format.channel;
  texture.channelBytes = format.bytes;
  texture.channelCount = format.count;
  texture.addressing.fill(static_cast<Texture::Addressing>(addressing));
  if (format.channel == Channel::floatingPoint) texture.border = {0.25F, 0.5F, 0.75F, 1};
  texture.linearFilter = filters;
  texture.normalizedCoordinates = normalized;
  texture.readAsNormalizedFloat = format.normalized;

  std::mt19937 random(1);
  fillTexels(test, random);
  choosePositions(test, 96 * density, random);
  return test;
}

}  // namespace

std::vector<TextureCase> textureCases(int density) {
  constexpr int clamp = 1;
  constexpr int border = 3;
  std::vector<TextureCase> cases;
  for (bool filters : {false, true}) {
    for (int dimensions : {1, 2, 3}) {
      for (int addressing = 0; addressing < 4; addressing++) {
        for (bool normalized : {false, true}) {
          cases.push_back(makeCase(plainFloat, dimensions, false, addressing, filters, normalized, density));
        }
      }
      if (dimensions < 3) cases.push_back(makeCase(plainFloat, dimensions, true, clamp, filters, false, density));
    }
  }
  for (const Format& format : otherFormats) {
    cases.push_back(makeCase(format, 0, false, clamp, false, false, density));
    cases.push_back(makeCase(format, 2, false, border, false, false, density));
    if (format.channel == Channel::floatingPoint || format.normalized) {
      cases.push_back(makeCase(format, 2, false, clamp, true, false, density));
    }
  }
  return cases;
}

}  // namespace gpulab::hardware
