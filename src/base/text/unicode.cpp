#include "base/text/unicode.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/text/characters.h"

namespace gpulab {
namespace {

constexpr std::string_view replacement = "\uFFFD";
constexpr std::size_t tabStop = 4;

// wcwidth would depend on the locale, which is often "C" where output is captured.
std::size_t widthOf(UChar32 code) {
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

// Control characters, and those that break or reorder a line.
bool isUnsafeToShow(UChar32 code) {
  return (U_GET_GC_MASK(code) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
         u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0;
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string text;
  std::size_t column = 0;
  forEachCharacter(withValidUtf8(bytes), [&](UChar32 code, std::string_view utf8) {
    if (code == '\t') {
      const std::size_t spaces = tabStop - column % tabStop;
      text.append(spaces, ' ');
      column += spaces;
    } else {
      text += isUnsafeToShow(code) ? replacement : utf8;
      column += widthOf(code);
    }
  });
  return text;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  forEachCharacter(text, [&](UChar32 code, std::string_view) { width += widthOf(code); });
  return width;
}

std::string clipped(std::string_view text, std::size_t width, std::size_t skip) {
  constexpr std::string_view dots = "...";
  std::string result(skip > 0 ? dots : "");
  std::size_t end = skip + width - std::min(width, result.size());
  const bool cutAtEnd = displayWidth(text) > end;
  if (cutAtEnd) end -= std::min(end, dots.size());
  std::size_t column = 0;
  forEachCharacter(withValidUtf8(text), [&](UChar32 code, std::string_view utf8) {
    const bool started = column >= skip;
    column += widthOf(code);
    if (started && column <= end) result += utf8;
  });
  if (cutAtEnd) result += dots;
  return result;
}

}  // namespace gpulab
