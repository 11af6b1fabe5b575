#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gpulab {

// Each byte that is not part of a UTF-8 character becomes U+FFFD.
std::string withValidUtf8(std::string_view bytes);

// A source file as UTF-8: without its BOM, and converted if it is GBK.
std::string decodeSource(std::string_view bytes);

// One line that is safe for a terminal: valid UTF-8, tabs expanded, control characters made visible.
std::string printable(std::string_view bytes);

// Columns in a terminal, where a Chinese character takes two.
std::size_t displayWidth(std::string_view text);

// At most `width` columns, starting `skip` columns in, with "..." at each end that was cut.
std::string clipped(std::string_view text, std::size_t width, std::size_t skip = 0);

}  // namespace gpulab
