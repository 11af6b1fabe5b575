#include "base/source/tokens.h"

#include "support/checks.h"

using namespace gpulab;

namespace {

// Each token as the initial of its kind and its text, with a bar after it.
std::string splitIntoTokens(std::string_view source) {
  std::string shown;
  for (const Token& token : tokensOf(source)) shown += "wluscd"[token.kind] + (':' + std::string(token.text) + '|');
  return shown;
}

}  // namespace

TEST_CASE("words, numbers and launches are tokens") {
  CHECK(splitIntoTokens("\uFEFFk<<<1'000, 2.5f>>>(名)") == "w:k|s:<<<|l:1'000|s:,|l:2.5f|s:>>>|s:(|w:名|s:)|");
  CHECK(splitIntoTokens("\u00A0int\u00A0i") == "w:int|w:i|");
  CHECK(splitIntoTokens("0；") == "l:0|w:；|");
}

TEST_CASE("a comment and a literal hide each other's marks") {
  CHECK(splitIntoTokens("\"// \\\"\" '\"' // it's\r\nx /* \" */") == "l:\"// \\\"\"|l:'\"'|c:// it's|w:x|c:/* \" */|");
  CHECK(splitIntoTokens("\"open;\r\nx") == "u:\"open;|w:x|");
  CHECK(splitIntoTokens("\"a\\\r\nb\"") == "l:\"a\\\r\nb\"|");
  CHECK(codeOf("a /* b */ c // d") == std::vector<std::string>{"a", "c"});
}

TEST_CASE("a raw string is one literal") {
  CHECK(splitIntoTokens("R\"x(a\n)\" // b)x\";") == "l:R\"x(a\n)\" // b)x\"|s:;|");
  CHECK(rawStringContents(firstToken("R\"x(f(1);)x\"")) == "f(1);");
  CHECK(rawStringContents(firstToken("\"(a)\"")).empty());
}

TEST_CASE("an include or a pragma is one token, without its comment") {
  CHECK(splitIntoTokens("#  include \"a//b.h\" /* c\n*/\n#pragma unroll // d\n#define N 1") ==
        "d:#  include \"a//b.h\"|c:/* c\n*/|d:#pragma unroll|c:// d|s:#|w:define|w:N|l:1|");
}

TEST_CASE("a file that is cut off anywhere loses no character") {
  const std::string whole = "#include\"a\\\"\"/*b*/R\"x(c)x\"'\\''#pragma//d";
  for (size_t length = 0; length <= whole.size(); ++length) {
    std::string cut = whole.substr(0, length), joined;
    for (const Token& token : tokensOf(cut)) joined += token.text;
    CHECK(joined == cut);
  }
}
