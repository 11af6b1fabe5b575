#include "course/toolchain/source_text.h"

#include <algorithm>
#include <utility>

#include "base/language/language.h"
#include "base/text/unicode.h"

namespace gpulab::course {
namespace {

// The ASCII that the character at the start of `text` stands in for. All such characters take three bytes.
std::optional<char> asciiTwin(std::string_view text) {
  constexpr std::pair<std::string_view, char> others[] = {
      {"\u3000", ' '}, {"。", '.'}, {"、", '/'}, {"“", '"'},  {"”", '"'},  {"‘", '\''}, {"’", '\''},
      {"【", '['},     {"】", ']'}, {"《", '<'}, {"》", '>'}, {"「", '{'}, {"」", '}'}, {"—", '-'}};
  for (auto [wide, ascii] : others) {
    if (text.starts_with(wide)) return ascii;
  }
  if (text.size() < 3 || text[0] != '\xef') return std::nullopt;
  // U+FF01 to U+FF5E are ASCII's printable characters, in order.
  int offset = ((text[1] & 0x3f) << 6 | (text[2] & 0x3f)) - 0xf01;
  if (offset < 0 || offset > '~' - '!') return std::nullopt;
  return static_cast<char>('!' + offset);
}

// The length of the comment or literal that starts here, or 0. A literal that is never closed counts as code: its
// closing quote may be the very character that is wrong.
std::size_t proseLength(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] != '"' && text[0] != '\'') return 0;
  for (std::size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return 0;
}

}  // namespace

std::string fullWidthMessages(const Path& file, const std::string& bytes) {
  constexpr int mostMessages = 10;
  const std::string source = decodeSource(bytes);
  std::string messages;
  int count = 0;
  for (std::size_t i = 0; i < source.size() && count < mostMessages;) {
    std::string_view rest = std::string_view(source).substr(i);
    if (std::optional<char> ascii = asciiTwin(rest)) {
      std::string message =
          *ascii == ' ' ? tr("this is a full-width space; type a plain one, with your input method in English mode")
                        : tr("`{}` is full-width punctuation; type `{}`, with your input method in English mode",
                             rest.substr(0, 3), *ascii);
      auto line = 1 + std::count(source.data(), rest.data(), '\n');
      messages += fmt::format("{}:{}: error: {}\n", file.string(), line, message);
      ++count;
    }
    i += std::max<std::size_t>(proseLength(rest), 1);
  }
  return messages;
}

std::optional<std::string> withoutGbkBackslashes(const Path& file, const std::string& bytes) {
  std::string source = decodeSource(bytes);
  if (std::ranges::count(source, '\\') == std::ranges::count(bytes, '\\')) return std::nullopt;
  std::string name;
  for (char letter : file.string()) {
    name +=
        letter == '"' || letter == '\\' || letter == '\n' ? fmt::format("\\{:03o}", int{letter}) : std::string{letter};
  }
  return fmt::format("#line 1 \"{}\"\n{}", name, source);
}

}  // namespace gpulab::course
