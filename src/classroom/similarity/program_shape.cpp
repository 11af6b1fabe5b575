#include "classroom/similarity/program_shape.h"

#include <algorithm>
#include <map>

#include "classroom/running/digest.h"
#include "classroom/similarity/phrases.h"

namespace gpulab::classroom {
namespace {

// Each name becomes a number, which counts up within the declaration. A name that is declared again, such as the `i`
// of a second loop, gets a new number, so that renaming only one of the two changes nothing.
size_t hashOfDeclaration(const std::vector<Token>& tokens) {
  static const std::set<std::string_view> types = {"int", "float", "double", "bool", "char", "dim3"};
  std::vector<Token> code = essentialTokens(tokens);
  std::map<std::string_view, size_t> numbers;
  size_t next = 0;
  std::string shape;
  for (size_t i = 0; i < code.size(); ++i) {
    if (!isFreeName(code, i)) {
      shape += code[i].text;  // With no space, so that `<<<` and `<< <` are the same.
      continue;
    }
    bool isDeclared = i > 0 && types.contains(code[i - 1].text);
    if (isDeclared || !numbers.contains(code[i].text)) numbers[code[i].text] = next++;
    shape += '$' + std::to_string(numbers[code[i].text]) + ' ';
  }
  return shape.empty() ? 0 : std::hash<std::string>()(shape);
}

bool hasLineBreakBetween(const Token& first, const Token& second) {
  std::string_view gap(first.text.data() + first.text.size(), second.text.data());
  return first.text != "\\" && gap.find('\n') != std::string_view::npos;
}

// Splits the source into its top-level declarations and macros.
void addDeclarations(const std::string& source, std::vector<size_t>& hashes) {
  std::vector<Token> declaration;
  auto finish = [&] { hashes.push_back(hashOfDeclaration(std::exchange(declaration, {}))); };
  int depth = 0;
  for (const Token& token : tokensToCompare(source)) {
    auto inMacro = [&] { return !declaration.empty() && declaration.front().text == "#"; };
    if (inMacro() && hasLineBreakBetween(declaration.back(), token)) finish();
    if (token.kind == Token::comment || token.kind == Token::directive) continue;
    declaration.push_back(token);
    if (inMacro()) continue;
    if (token.text == "{") ++depth;
    if (token.text == "}") depth = std::max(depth - 1, 0);
    if (depth == 0 && (token.text == "}" || token.text == ";")) finish();
  }
  finish();
}

}  // namespace

std::string shapeDigest(const std::vector<std::string>& sources) {
  std::vector<size_t> hashes;
  for (const std::string& source : sources) addDeclarations(source, hashes);
  std::erase(hashes, 0);
  std::ranges::sort(hashes);
  Digest digest;
  for (size_t hash : hashes) digest.add(std::to_string(hash));
  return digest.finish();
}

}  // namespace gpulab::classroom
