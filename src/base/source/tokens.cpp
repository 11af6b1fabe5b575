#include "base/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace gpulab {
namespace {

constexpr size_t notFound = std::string_view::npos;
constexpr std::string_view noBreakSpace = "\u00A0";  // It comes with code that is pasted from a web page.

bool isInWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }
bool endsLine(char c) { return c == '\r' || c == '\n'; }

Token quotedToken(std::string_view code) {
  size_t end = 1;
  while (end < code.size() && code[end] != code[0] && !endsLine(code[end])) {
    if (code[end] == '\\') end += code.substr(end + 1).starts_with("\r\n") ? 2 : 1;
    ++end;
  }
  if (end < code.size() && code[end] == code[0]) return {Token::literal, code.substr(0, end + 1)};
  return {Token::unclosedLiteral, code.substr(0, end)};
}

// Zero if the code does not start with a raw string. One that is never closed takes the rest of the file.
size_t rawStringLength(std::string_view code) {
  constexpr size_t longestDelimiter = 16;
  if (!code.starts_with("R\"")) return 0;
  size_t open = code.substr(0, longestDelimiter + 3).find_first_of("( \\\r\n");
  if (open == notFound || code[open] != '(') return 0;
  std::string closing = ')' + std::string(code.substr(2, open - 2)) + '"';
  size_t close = code.find(closing, open);
  return close == notFound ? code.size() : close + closing.size();
}

// Zero if the code does not start with an #include or a #pragma.
size_t directiveLength(std::string_view code) {
  if (code[0] != '#') return 0;
  std::string_view name = code.substr(std::min(code.find_first_not_of(" \t", 1), code.size()));
  if (!name.starts_with("include") && !name.starts_with("pragma")) return 0;
  size_t end = 0;
  while (end < code.size() && !endsLine(code[end])) {
    std::string_view rest = code.substr(end);
    if (rest.starts_with("//") || rest.starts_with("/*")) break;
    end += rest[0] == '"' ? quotedToken(rest).text.size() : 1;
  }
  return code.find_last_not_of(" \t", end - 1) + 1;
}

}  // namespace

Token firstToken(std::string_view code) {
  auto token = [&](Token::Kind kind, size_t length) { return Token{kind, code.substr(0, length)}; };
  if (code.starts_with("//")) return token(Token::comment, std::ranges::find_if(code, endsLine) - code.begin());
  if (code.starts_with("/*")) return token(Token::comment, std::min(code.find("*/", 2), code.size()) + 2);
  if (size_t length = directiveLength(code)) return token(Token::directive, length);
  if (size_t length = rawStringLength(code)) return token(Token::literal, length);
  if (code[0] == '"' || code[0] == '\'') return quotedToken(code);
  if (code.starts_with("<<<") || code.starts_with(">>>")) return token(Token::symbol, 3);
  if (code.starts_with(noBreakSpace)) return token(Token::symbol, noBreakSpace.size());
  if (!isInWord(code[0])) return token(Token::symbol, 1);
  bool isNumber = code[0] >= '0' && code[0] <= '9';
  auto continuesAt = [&](size_t i) {
    auto c = static_cast<unsigned char>(code[i]);
    if (isNumber) return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '\'';
    return isInWord(c) && !code.substr(i).starts_with(noBreakSpace);
  };
  size_t length = 1;
  while (length < code.size() && continuesAt(length)) ++length;
  return token(isNumber ? Token::literal : Token::word, length);
}

std::vector<Token> tokensOf(std::string_view source) {
  if (source.starts_with("\uFEFF")) source.remove_prefix(3);
  std::vector<Token> tokens;
  for (size_t start = 0; (start = source.find_first_not_of(" \t\r\n\f\v", start)) != notFound;) {
    Token token = firstToken(source.substr(start));
    if (token.text != noBreakSpace) tokens.push_back(token);
    start += token.text.size();
  }
  return tokens;
}

std::vector<std::string> codeOf(std::string_view source) {
  std::vector<std::string> code;
  for (const Token& token : tokensOf(source)) {
    if (token.kind != Token::comment) code.emplace_back(token.text);
  }
  return code;
}

std::string_view rawStringContents(const Token& token) {
  if (token.kind != Token::literal || !token.text.starts_with('R')) return {};
  std::string_view rest = token.text.substr(token.text.find('(') + 1);
  return rest.substr(0, rest.rfind(')'));
}

}  // namespace gpulab
