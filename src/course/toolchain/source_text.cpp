#include "course/toolchain/source_text.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/language/language.h"
#include "base/source/tokens.h"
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

// Returns the words outside comments and literals. The tokeniser treats all non-ASCII characters as letters. Text after
// an unclosed quote counts as code, because the closing quote may be the full-width character that we look for.
std::vector<std::string_view> wordsInCode(std::string_view source) {
  std::vector<std::string_view> words;
  while (!source.empty()) {
    Token token = firstToken(source);
    if (token.kind == Token::word) words.push_back(token.text);
    bool holdsCode = token.kind == Token::unclosedLiteral || token.kind == Token::directive;
    source.remove_prefix(holdsCode ? 1 : token.text.size());
  }
  return words;
}

}  // namespace

Phrase fullWidthMessages(const Path& file, const std::string& bytes) {
  constexpr int mostMessages = 10;
  const std::string source = decodeSource(bytes);
  Phrase messages;
  int count = 0;
  for (std::string_view word : wordsInCode(source)) {
    for (std::string_view rest = word; !rest.empty() && count < mostMessages; rest.remove_prefix(1)) {
      std::optional<char> ascii = asciiTwin(rest);
      if (!ascii) continue;
      Phrase message =
          *ascii == ' ' ? phrase("this is a full-width space; type a plain one, with your input method in English mode")
                        : phrase("`{}` is full-width punctuation; type `{}`, with your input method in English mode",
                                 rest.substr(0, 3), *ascii);
      auto line = 1 + std::count(source.data(), rest.data(), '\n');
      messages += fmt::format("{}:{}: error: ", file.string(), line) + message + "\n";
      ++count;
    }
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
