// Text as a terminal shows it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/text/encoding.h"

namespace gpulab {

// One line that is safe for a terminal: valid UTF-8, tabs expanded, control characters made visible.
std::string printable(std::string_view bytes);

// Columns in a terminal, where a Chinese character takes two.
std::size_t displayWidth(std::string_view text);

// At most `width` columns, starting `skip` columns in, with "..." at each end that was cut.
std::string clipped(std::string_view text, std::size_t width, std::size_t skip = 0);

}  // namespace gpulab
