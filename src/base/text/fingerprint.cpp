#include "base/text/fingerprint.h"

#include <fmt/format.h>

#include <cstdint>

namespace gpulab {

std::string fingerprintOfText(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (unsigned char byte : text) {
    if (byte != '\r') hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace gpulab
