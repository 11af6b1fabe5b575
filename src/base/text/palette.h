#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace gpulab {

// Colours for a terminal, or none.
class Palette {
 public:
  Palette() = default;
  explicit Palette(bool coloured) : coloured_(coloured) {}

  // Coloured only if the stream is a terminal, TERM is not "dumb" and NO_COLOR is unset or empty.
  static Palette of(std::FILE* stream);

  std::string error(std::string_view text) const { return paint("1;31", text); }
  std::string warning(std::string_view text) const { return paint("1;33", text); }
  std::string good(std::string_view text) const { return paint("1;32", text); }
  std::string margin(std::string_view text) const { return paint("1;34", text); }
  std::string strong(std::string_view text) const { return paint("1", text); }
  std::string faint(std::string_view text) const { return paint("2", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool coloured_ = false;
};

constexpr std::size_t terminalWidth = 100;

}  // namespace gpulab
