#include "classroom/similarity/phrases.h"

#include <map>
#include <utility>

namespace gpulab::classroom {
namespace {

constexpr size_t phraseLength = 10;

bool isFixedWord(std::string_view word) {
  static const std::set<std::string_view> fixed = {
      "if",     "else",  "for", "while", "do",       "return",   "break",   "continue",  "switch",  "sizeof",
      "double", "float", "int", "void",  "blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize"};
  return fixed.contains(word) || word.starts_with("__") || word.starts_with("atomic");
}

// The vendors' prefixes make no difference, so all of the runtime's names count as one.
bool isRuntimeName(std::string_view word) {
  return word.starts_with("gpu") || word.starts_with("cuda") || word.starts_with("hip") || word.starts_with("GPU_");
}

void addPhrases(const std::vector<Token>& tokens, NgramSet& phrases) {
  std::vector<Token> code = essentialTokens(tokens);
  for (size_t start = 0; start + phraseLength <= code.size(); ++start) {
    std::map<std::string_view, size_t> names;
    std::string phrase;
    for (size_t i = start; i < start + phraseLength; ++i) {
      std::string_view text = code[i].text;
      if (isRuntimeName(text)) {
        phrase += text.starts_with("GPU_") ? text : "gpu";
      } else if (isFreeName(code, i)) {
        phrase += '$' + std::to_string(names.emplace(text, names.size()).first->second);
      } else {
        phrase += text;
      }
      phrase += ' ';
    }
    phrases.insert(phrase);
  }
}

}  // namespace

std::vector<Token> tokensToCompare(std::string_view source) {
  std::vector<Token> tokens;
  for (const Token& token : tokensOf(source)) {
    std::vector<Token> inner = tokensOf(rawStringContents(token));
    if (inner.empty()) tokens.push_back(token);
    tokens.insert(tokens.end(), inner.begin(), inner.end());
  }
  return tokens;
}

std::vector<Token> essentialTokens(const std::vector<Token>& tokens) {
  static const std::set<std::string_view> dropped = {
      "{", "}", "const", "static", "inline", "__restrict__", "__forceinline__"};
  static const std::set<std::string_view> integers = {"int", "unsigned", "long", "size_t", "auto"};
  std::vector<Token> kept;
  for (Token token : tokens) {
    if (token.kind == Token::comment || token.kind == Token::directive || dropped.contains(token.text)) continue;
    if (integers.contains(token.text)) token.text = "int";
    if (token.text != "int" || kept.empty() || kept.back().text != "int") kept.push_back(token);
  }
  return kept;
}

bool isFreeName(const std::vector<Token>& tokens, size_t index) {
  const Token& token = tokens[index];
  bool isCoordinate = index > 0 && tokens[index - 1].text == "." && token.text.size() == 1 && token.text >= "w";
  return token.kind == Token::word && !isCoordinate && !isFixedWord(token.text);
}

NgramSet wholePhrases(const std::string& source) {
  NgramSet phrases;
  addPhrases(tokensToCompare(source), phrases);
  return phrases;
}

NgramSet kernelPhrases(const std::string& source) {
  NgramSet phrases;
  std::vector<Token> body;
  bool onDevice = false;
  int depth = 0;
  for (const Token& token : tokensToCompare(source)) {
    if (depth == 0)
      onDevice = token.text == "__global__" || token.text == "__device__" || (onDevice && token.text != ";");
    if (onDevice && token.text == "{") ++depth;
    if (depth > 0) body.push_back(token);
    if (depth > 0 && token.text == "}" && --depth == 0) {
      addPhrases(std::exchange(body, {}), phrases);
      onDevice = false;
    }
  }
  return phrases;
}

NgramSet without(NgramSet phrases, const NgramSet& given) {
  std::erase_if(phrases, [&](const std::string& phrase) { return given.contains(phrase); });
  return phrases;
}

}  // namespace gpulab::classroom
