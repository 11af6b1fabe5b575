#pragma once

#include <unicode/utf8.h>

#include <cstdint>
#include <string_view>

namespace gpulab {

// Calls `visit` with each character's code point and its bytes. Bytes that are not UTF-8 have the code point U+FFFD.
template <class Visit>
void forEachCharacter(std::string_view text, Visit visit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(bytes, next, text.size(), code);
    visit(code, text.substr(start, next - start));
  }
}

}  // namespace gpulab
