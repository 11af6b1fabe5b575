#include "driver/image.h"

#include "base/system/wire.h"

namespace gpulab::sim {
namespace {

// The number also changes when a type of the host API does, because a program holds the old one.
constexpr std::string_view imageHeader = "gpulab image 2\n";

}  // namespace

std::string packImage(const DeviceImage& image) { return std::string(imageHeader) + toWire(toWire(image)); }

DeviceImage unpackImage(const char* packed) {
  if (std::strncmp(packed, imageHeader.data(), imageHeader.size()) != 0) throw MalformedMessage("it is no image");
  packed += imageHeader.size();
  const auto length = fromWire<std::uint64_t>({packed, sizeof(std::uint64_t)});
  return fromWire<DeviceImage>({packed + sizeof length, length});
}

}  // namespace gpulab::sim
