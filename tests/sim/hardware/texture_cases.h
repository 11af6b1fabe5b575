// The textures that are compared with hardware, and where they are sampled.
#pragma once

#include <string>
#include <vector>

#include "arithmetic/texture.h"

namespace gpulab::hardware {

struct TextureCase {
  std::string name;
  sim::Texture texture;
  int dimensions = 1;    // Zero for tex1Dfetch, where a position's x is the index.
  bool layered = false;  // Then a position's z is the layer.
  std::vector<std::byte> texels;
  std::vector<std::array<float, 3>> positions;
};

std::vector<TextureCase> textureCases(int density);

}  // namespace gpulab::hardware
