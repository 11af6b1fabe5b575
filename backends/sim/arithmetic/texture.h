// Texture addressing and filtering.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

namespace gpulab::sim {

struct Texture {
  enum class Channel : std::uint8_t { signedInteger, unsignedInteger, floatingPoint };
  enum class Addressing : std::uint8_t { wrap, clamp, mirror, border };

  std::array<std::size_t, 3> extent{1, 1, 1};  // In texels.
  std::size_t rowBytes = 0;                    // A slice is extent[1] rows.
  Channel channel = Channel::floatingPoint;
  int channelBytes = 4;
  int channelCount = 1;
  std::array<Addressing, 3> addressing{};
  std::array<float, 4> border{};
  bool linearFilter = false;
  bool normalizedCoordinates = false;
  bool readAsNormalizedFloat = false;

  auto fields() {
    return std::tie(extent, rowBytes, channel, channelBytes, channelCount, addressing, border, linearFilter,
                    normalizedCoordinates, readAsNormalizedFloat);
  }
};

constexpr Texture::Channel lastOf(Texture::Channel) { return Texture::Channel::floatingPoint; }
constexpr Texture::Addressing lastOf(Texture::Addressing) { return Texture::Addressing::border; }

// Four channels, as the bits of floats or of 32-bit integers.
using Texel = std::array<std::uint32_t, 4>;

// tex1D, tex2D and tex3D. `layer` selects the slice of a layered texture of one or two dimensions.
Texel sampleTexture(const Texture& texture, const std::byte* texels, int dimensions, std::array<float, 3> position,
                    int layer = 0);

// The offset of the texel that weighs most in such a sample, or nothing in the border.
std::optional<std::size_t> nearestTexel(const Texture& texture, int dimensions, std::array<float, 3> position,
                                        int layer);

// tex1Dfetch: zero outside the texture.
Texel fetchTexel(const Texture& texture, const std::byte* texels, std::int32_t index);

}  // namespace gpulab::sim
