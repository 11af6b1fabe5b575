#include "base/source/includes.h"

#include <algorithm>

#include "base/source/tokens.h"
#include "base/text/unicode.h"
#include "base/text/words.h"

namespace gpulab {

bool isHeaderName(std::string_view name) {
  constexpr std::string_view suffixes[] = {".h", ".cuh", ".hpp", ".hh", ".inc", ".inl"};
  std::string lower = lowerCase(name);
  return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return lower.ends_with(suffix); });
}

std::vector<std::string_view> quotedIncludes(std::string_view source) {
  std::vector<std::string_view> names;
  for (const Token& token : tokensOf(source)) {
    if (token.kind != Token::directive) continue;
    std::vector<Token> parts = tokensOf(token.text.substr(1));
    if (parts.size() < 2 || parts[0].text != "include") continue;
    std::string_view quoted = parts[1].text;
    if (parts[1].kind == Token::literal && quoted[0] == '"') names.push_back(quoted.substr(1, quoted.size() - 2));
  }
  return names;
}

IncludedFiles followIncludes(const Path& folder, const std::vector<Path>& roots) {
  const Path top = (absolute(folder) / "").lexically_normal();
  IncludedFiles found;
  std::vector<Path> unread;
  auto add = [&](const Path& includer, const Path& written) {
    Path file = (top / includer.parent_path() / written).lexically_normal(), name = file.lexically_relative(top);
    if (std::error_code absent; !is_regular_file(file, absent)) return;
    if (*name.begin() == "..") {
      found.outside.push_back({includer, written});
    } else if (found.inside.insert(name).second) {
      unread.push_back(name);
    }
  };
  for (const Path& root : roots) add("", root);
  while (!unread.empty()) {
    Path includer = std::move(unread.back());
    unread.pop_back();
    const std::string source = decodeSource(readFile(top / includer));
    for (std::string_view written : quotedIncludes(source)) add(includer, written);
  }
  return found;
}

}  // namespace gpulab
