#include "base/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace gpulab {
namespace {

bool isInWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

size_t quotedLength(std::string_view code) {
  size_t length = 1;
  while (length < code.size() && code[length] != code[0] && code[length] != '\n')
    length += code[length] == '\\' ? 2 : 1;
  return length + 1;
}

Token firstToken(std::string_view code) {
  auto token = [&](Token::Kind kind, size_t length) { return Token{kind, code.substr(0, length)}; };
  if (code.starts_with("//")) return token(Token::comment, code.find_first_of("\r\n"));
  if (code.starts_with("/*")) return token(Token::comment, std::min(code.find("*/", 2), code.size()) + 2);
  if (code.starts_with("#include") || code.starts_with("#pragma")) {
    std::string_view line = code.substr(0, code.find_first_of("\r\n"));
    return token(Token::directive, line.find_last_not_of(' ', line.find("//") - 1) + 1);
  }
  if (code[0] == '"' || code[0] == '\'') return token(Token::literal, quotedLength(code));
  if (code.starts_with("<<<") || code.starts_with(">>>")) return token(Token::symbol, 3);
  if (!isInWord(code[0])) return token(Token::symbol, 1);
  bool isNumber = code[0] >= '0' && code[0] <= '9';
  auto end = std::ranges::find_if(code, [&](char c) { return !isInWord(c) && !(isNumber && (c == '.' || c == '\'')); });
  return token(isNumber ? Token::literal : Token::word, end - code.begin());
}

}  // namespace

std::vector<Token> tokensOf(std::string_view source) {
  if (source.starts_with("\uFEFF")) source.remove_prefix(3);
  std::vector<Token> tokens;
  for (size_t start = 0; (start = source.find_first_not_of(" \t\r\n\f\v", start)) != std::string_view::npos;) {
    start += tokens.emplace_back(firstToken(source.substr(start))).text.size();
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

}  // namespace gpulab
