#include "report/page/html.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text/unicode.h"

namespace gpulab::report {
namespace {

constexpr std::size_t widestCode = 400;

bool isWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

std::size_t tokenLength(std::string_view code) {
  if (code.starts_with("//")) return code.size();
  if (code.starts_with("/*")) return std::min(code.find("*/", 2), code.size() - 2) + 2;
  std::size_t length = 1;
  if (code[0] == '"') {
    while (length < code.size() && code[length] != '"') length += code[length] == '\\' ? 2 : 1;
    return std::min(length + 1, code.size());
  }
  while (isWordCharacter(code[0]) && length < code.size() && isWordCharacter(code[length])) ++length;
  return length;
}

std::string_view tokenClass(std::string_view token) {
  static const std::set<std::string_view> keywords = {
      "auto",   "bool",   "break",    "case",     "char",     "const", "constexpr", "continue", "do",     "double",
      "else",   "extern", "float",    "for",      "if",       "int",   "long",      "return",   "sizeof", "static",
      "struct", "switch", "template", "typename", "unsigned", "void",  "volatile",  "while"};
  static const std::set<std::string_view> builtIns = {"blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize"};
  if (token.starts_with("//") || token.starts_with("/*")) return "comment";
  if (token[0] == '"' || (token[0] >= '0' && token[0] <= '9')) return "literal";
  if (token.starts_with("__") || builtIns.contains(token)) return "built-in";
  return keywords.contains(token) ? "keyword" : "";
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': markup += "&amp;"; break;
      case '<': markup += "&lt;"; break;
      case '>': markup += "&gt;"; break;
      case '"': markup += "&quot;"; break;
      case '\'': markup += "&#39;"; break;
      default: markup += c;
    }
  }
  return markup;
}

Html prose(std::string_view text) {
  Html result;
  for (std::size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
    const std::size_t close = text.find('`', open + 1);
    if (close == std::string_view::npos) break;
    result += html("{}<code>{}</code>", text.substr(0, open), text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  return result += html("{}", text);
}

Html highlighted(std::string_view code) {
  const std::string shown = clipped(code, widestCode);
  Html result;
  for (std::string_view rest = shown; !rest.empty();) {
    const std::string_view token = rest.substr(0, tokenLength(rest));
    const std::string_view kind = tokenClass(token);
    result += kind.empty() ? html("{}", token) : html("<span class='{}'>{}</span>", kind, token);
    rest.remove_prefix(token.size());
  }
  return result;
}

}  // namespace gpulab::report
