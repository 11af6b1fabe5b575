#include "base/text/unicode.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace gpulab {
namespace {

constexpr std::string_view replacement = "\uFFFD";
constexpr std::size_t tabStop = 4;

struct Character {
  char32_t code;
  std::string_view utf8;
  std::size_t consumed;
};

Character firstCharacter(std::string_view bytes) {
  constexpr Character invalid{0xFFFD, replacement, 1};
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return {lead, bytes.substr(0, 1), 1};
  if (lead < 0xC2 || lead > 0xF4) return invalid;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (bytes.size() < length) return invalid;
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(bytes[i]);
    if ((next & 0xC0U) != 0x80) return invalid;
    code = code << 6U | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return invalid;
  return {code, bytes.substr(0, length), length};
}

template <class Visit>
void forEachCharacter(std::string_view bytes, Visit visit) {
  while (!bytes.empty()) {
    const Character character = firstCharacter(bytes);
    visit(character);
    bytes.remove_prefix(character.consumed);
  }
}

bool within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [&](auto r) { return code >= r.first && code <= r.second; });
}

// wcwidth would depend on the locale, which is often "C" where output is captured.
std::size_t widthOf(char32_t code) {
  if (code < 0x300) return 1;
  if (within(code, {{0x300, 0x36F}, {0x200B, 0x200D}, {0xFE00, 0xFE0F}})) return 0;
  const bool wide = within(code, {{0x1100, 0x115F},
                                  {0x2E80, 0xA4CF},
                                  {0xAC00, 0xD7A3},
                                  {0xF900, 0xFAFF},
                                  {0xFE30, 0xFE6F},
                                  {0xFF00, 0xFF60},
                                  {0xFFE0, 0xFFE6},
                                  {0x1F300, 0x1FAFF},
                                  {0x20000, 0x3FFFD}});
  return wide ? 2 : 1;
}

// Besides the C0 and C1 controls, those that break or reorder a line.
bool isControl(char32_t code) {
  return within(code, {{0, 0x1F}, {0x7F, 0x9F}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}});
}

std::optional<std::string> fromGbk(std::string_view bytes) {
  // Common Chinese characters have two high bytes, which an accented letter in Latin-1 has not.
  const auto bothHigh = [](unsigned char a, unsigned char b) { return a >= 0xA1 && b >= 0xA1; };
  if (std::adjacent_find(bytes.begin(), bytes.end(), bothHigh) == bytes.end()) return std::nullopt;
  iconv_t converter = iconv_open("UTF-8", "GB18030");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string output(2 * bytes.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

}  // namespace

std::string withValidUtf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  forEachCharacter(bytes, [&](const Character& character) { text += character.utf8; });
  return text;
}

std::string decodeSource(std::string_view bytes) {
  constexpr std::string_view byteOrderMark = "\uFEFF";
  if (bytes.starts_with(byteOrderMark)) return withValidUtf8(bytes.substr(byteOrderMark.size()));
  std::string text = withValidUtf8(bytes);
  return text == bytes ? text : fromGbk(bytes).value_or(text);
}

std::string printable(std::string_view bytes) {
  std::string text;
  std::size_t column = 0;
  forEachCharacter(bytes, [&](const Character& character) {
    if (character.code == '\t') {
      const std::size_t spaces = tabStop - column % tabStop;
      text.append(spaces, ' ');
      column += spaces;
    } else {
      text += isControl(character.code) ? replacement : character.utf8;
      column += widthOf(character.code);
    }
  });
  return text;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  forEachCharacter(text, [&](const Character& character) { width += widthOf(character.code); });
  return width;
}

std::string clipped(std::string_view text, std::size_t width, std::size_t skip) {
  constexpr std::string_view dots = "...";
  std::string result(skip > 0 ? dots : "");
  std::size_t end = skip + width - std::min(width, result.size());
  const bool cutAtEnd = displayWidth(text) > end;
  if (cutAtEnd) end -= std::min(end, dots.size());
  std::size_t column = 0;
  forEachCharacter(text, [&](const Character& character) {
    const bool started = column >= skip;
    column += widthOf(character.code);
    if (started && column <= end) result += character.utf8;
  });
  if (cutAtEnd) result += dots;
  return result;
}

}  // namespace gpulab
