// Splits CUDA C++ into tokens, without preprocessing it. It accepts any bytes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpulab {

struct Token {
  enum Kind {
    word,
    literal,
    unclosedLiteral,  // From a quote to the end of its line.
    symbol,
    comment,
    directive  // An #include or a #pragma, up to any comment. Other directives hold code, and are split like code.
  };
  Kind kind;
  std::string_view text;  // Within the source.
};

// The token at the very start of `code`, which must not be empty. A space counts as a symbol here.
Token firstToken(std::string_view code);

// Whitespace is not returned.
std::vector<Token> tokensOf(std::string_view source);

// Returns the tokens without comments, so that files which differ only in comments and layout compare equal.
std::vector<std::string> codeOf(std::string_view source);

// What is between the delimiters of a raw string, such as R"(...)". Empty for any other token.
std::string_view rawStringContents(const Token& token);

}  // namespace gpulab
