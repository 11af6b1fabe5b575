#include "ptx/parse/lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/language/phrase.h"

namespace gpulab::sim {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isWordCharacter(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%' || c == '.';
}

std::size_t wordLength(std::string_view text) {
  const bool decimal = isDigit(text[0]) && (text.size() < 2 || isDigit(text[1]) || text[1] == '.' || text[1] == 'e');
  std::size_t length = 0;
  while (length < text.size()) {
    const char c = text[length];
    if (isWordCharacter(c) || (decimal && (c == '-' || c == '+') && text[length - 1] == 'e')) {
      ++length;
    } else if (c == ':' && text.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

std::uint64_t parseDigits(std::string_view digits, int base) {
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ec != std::errc()) {
    throw UnsupportedPtx{phrase("the number `{}`", digits)};
  }
  return value;
}

}  // namespace

void Lexer::skipBlanks() {
  startsLine = false;
  while (!rest.empty()) {
    if (rest[0] == '\n') startsLine = true;
    if (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n' || rest[0] == '\r') {
      rest.remove_prefix(1);
    } else if (rest.starts_with("//")) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
    } else if (rest.starts_with("/*")) {
      rest.remove_prefix(std::min(rest.find("*/"), rest.size() - 2) + 2);
    } else {
      return;
    }
  }
}

void Lexer::advance() {
  skipBlanks();
  std::size_t length = 1;
  if (rest.starts_with('"')) {
    while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
    ++length;
  } else if (!rest.empty() && isWordCharacter(rest[0])) {
    length = wordLength(rest);
  }
  token = rest.substr(0, length);
  rest.remove_prefix(token.size());
}

std::string_view Lexer::take() {
  if (token.empty()) throw UnsupportedPtx{phrase("PTX that ends in the middle of a statement")};
  const std::string_view taken = token;
  advance();
  return taken;
}

bool Lexer::accept(std::string_view expected) {
  if (token != expected) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view expected) {
  if (!accept(expected)) {
    throw UnsupportedPtx{phrase("PTX with `{}` in place of `{}`", token, expected)};
  }
}

void Lexer::skipPast(std::string_view last) {
  while (take() != last) {
  }
}

void Lexer::skipLine() {
  while (!token.empty() && !startsLine) advance();
}

ParsedOperand Lexer::takeLiteral() {
  using Kind = ParsedOperand::Kind;
  const bool negative = accept("-");
  const std::string_view word = take();
  const char prefix = word.size() > 2 && word[0] == '0' ? static_cast<char>(word[1] | ' ') : '\0';
  ParsedOperand literal;
  literal.kind = Kind::integer;
  if (prefix == 'f' || prefix == 'd') {
    literal.kind = prefix == 'f' ? Kind::float32 : Kind::float64;
    literal.bits = parseDigits(word.substr(2), 16) ^ (std::uint64_t{negative} << (prefix == 'f' ? 31 : 63));
    return literal;
  }
  if (prefix != 'x' && word.find_first_of(".e") != std::string_view::npos) {
    double value = 0;
    std::from_chars(word.data(), word.data() + word.size(), value);
    literal.kind = Kind::float64;
    literal.bits = std::bit_cast<std::uint64_t>(negative ? -value : value);
    return literal;
  }
  if (prefix == 'x' || prefix == 'b') {
    literal.bits = parseDigits(word.substr(2), prefix == 'x' ? 16 : 2);
  } else {
    literal.bits = parseDigits(word, word[0] == '0' ? 8 : 10);
  }
  if (negative) literal.bits = -literal.bits;
  return literal;
}

std::string Lexer::takeString() {
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] != '\\') {
      text += quoted[at];
    } else if (isDigit(quoted[++at])) {
      text += static_cast<char>(parseDigits(quoted.substr(at, 3), 8));
      at += 2;
    } else {
      text += quoted[at] == 't' ? '\t' : quoted[at] == 'n' ? '\n' : quoted[at];
    }
  }
  return text;
}

}  // namespace gpulab::sim
