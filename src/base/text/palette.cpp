#include "base/text/palette.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace gpulab {

Palette Palette::of(std::FILE* stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return Palette(isatty(fileno(stream)) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb");
}

std::string Palette::paint(std::string_view code, std::string_view text) const {
  return coloured_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

}  // namespace gpulab
