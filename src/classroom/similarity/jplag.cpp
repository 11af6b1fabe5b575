#include "classroom/similarity/jplag.h"

#include <set>

#include "base/source/tokens.h"

namespace gpulab::classroom {

std::string asPlainCpp(const std::string& source) {
  static const std::set<std::string_view> qualifiers = {
      "__global__",  "__device__",   "__host__",        "__shared__",   "__constant__",
      "__managed__", "__restrict__", "__forceinline__", "__noinline__", "__grid_constant__"};
  static const std::set<std::string_view> withArguments = {"__launch_bounds__", "__align__", "__cluster_dims__"};
  std::string plain = source;
  bool inLaunch = false, inQualifier = false;
  int depth = 0;
  for (const Token& token : tokensOf(source)) {
    auto replaceWith = [&](std::string text) {
      text.resize(token.text.size(), ' ');
      plain.replace(token.text.data() - source.data(), text.size(), text);
    };
    if (token.kind == Token::comment) continue;
    if (inQualifier) {
      depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
      inQualifier = depth > 0;
      replaceWith("");
    } else if (qualifiers.contains(token.text) || withArguments.contains(token.text)) {
      inQualifier = withArguments.contains(token.text);
      replaceWith("");
    } else if (token.text == (inLaunch ? ">>>" : "<<<")) {
      replaceWith(inLaunch ? ")" : "(");
      inLaunch = !inLaunch;
    }
  }
  return plain;
}

}  // namespace gpulab::classroom
