#include "report/page/html.h"

#include <set>

#include "base/source/tokens.h"
#include "base/text/unicode.h"

namespace gpulab::report {
namespace {

constexpr std::size_t widestCode = 400;

std::string_view tokenClass(const Token& token) {
  static const std::set<std::string_view> keywords = {
      "auto",   "bool",   "break",    "case",     "char",     "const", "constexpr", "continue", "do",     "double",
      "else",   "extern", "float",    "for",      "if",       "int",   "long",      "return",   "sizeof", "static",
      "struct", "switch", "template", "typename", "unsigned", "void",  "volatile",  "while"};
  static const std::set<std::string_view> builtIns = {"blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize"};
  if (token.kind == Token::comment) return "comment";
  if (token.kind == Token::literal || token.kind == Token::unclosedLiteral) return "literal";
  if (token.text.starts_with("__") || builtIns.contains(token.text)) return "built-in";
  return keywords.contains(token.text) ? "keyword" : "";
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
    const Token token = firstToken(rest);
    const std::string_view kind = tokenClass(token);
    result += kind.empty() ? html("{}", token.text) : html("<span class='{}'>{}</span>", kind, token.text);
    rest.remove_prefix(token.text.size());
  }
  return result;
}

}  // namespace gpulab::report
