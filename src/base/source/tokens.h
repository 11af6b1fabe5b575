// Splits CUDA C++ into tokens, well enough to compare two files. It accepts any bytes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpulab {

struct Token {
  enum Kind { word, literal, symbol, comment, directive };
  Kind kind;
  std::string_view text;  // Within the source.
};

std::vector<Token> tokensOf(std::string_view source);

// Without comments and layout, which two files can differ in and still be the same program.
std::vector<std::string> codeOf(std::string_view source);

}  // namespace gpulab
