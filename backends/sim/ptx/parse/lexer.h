// Splits PTX into words, quoted strings and single punctuation marks.
#pragma once

#include <string>
#include <string_view>

#include "ptx/parse/syntax.h"

namespace gpulab::sim {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest(text) { advance(); }

  // The next token; empty at the end.
  [[nodiscard]] std::string_view peek() const { return token; }
  [[nodiscard]] bool atNumber() const { return !token.empty() && token[0] >= '0' && token[0] <= '9'; }
  [[nodiscard]] bool atString() const { return token.starts_with('"'); }

  std::string_view take();
  bool accept(std::string_view expected);
  void expect(std::string_view expected);
  void skipPast(std::string_view last);
  void skipLine();

  // An integer or a floating-point literal, with its sign.
  ParsedOperand takeLiteral();
  std::uint64_t takeInteger() { return takeLiteral().bits; }
  std::string takeString();

 private:
  void advance();
  void skipBlanks();

  std::string_view rest;
  std::string_view token;
  bool startsLine = true;
};

}  // namespace gpulab::sim
