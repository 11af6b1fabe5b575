#include "driver/source_corrections.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

namespace gpulab::sim {
namespace {

// Visual Studio's formatter writes a launch as `<< <a, b >> >`. This moves the spaces out, and keeps the columns.
std::string withLaunchesRespaced(std::string text) {
  const auto next = [&](std::size_t at) { return std::min(text.find_first_not_of(' ', at + 1), text.size()); };
  for (std::size_t first = 0; (first = text.find_first_of("<>", first)) != std::string::npos; ++first) {
    const char mark = text[first];
    const std::size_t second = next(first), third = next(second);
    if (text[second] != mark || text[third] != mark || (mark == '>' && text[next(third)] != '(')) continue;
    const std::string spaces(third - first - 2, ' ');
    text.replace(first, third - first + 1, mark == '<' ? "<<<" + spaces : spaces + ">>>");
    first = third;
  }
  return text;
}

std::size_t offsetOf(const std::string& text, const Diagnostic& diagnostic) {
  std::size_t lineStart = 0;
  for (int line = 1; line < diagnostic.line; ++line)
    lineStart = std::min(text.find('\n', lineStart), text.size() - 1) + 1;
  return std::min(lineStart + std::max(diagnostic.column - 1, 0), text.size());
}

// `kernel<<<shape>>>(arguments)` becomes `gpulabLaunch<kernel>(shape)(arguments)`, from cuda_device_runtime_api.h.
// Clang points at the kernel's name, or into the launch.
void rewriteLaunchAt(std::string& text, std::size_t position) {
  constexpr std::string_view separators = ";{}";
  const std::size_t statement = text.find_last_of(separators, position) + 1;
  const std::size_t close = text.find(">>>", position), open = text.rfind("<<<", close);
  if (close == std::string::npos || open == std::string::npos || open < statement || text.find(';', position) < close)
    return;
  std::size_t name = text.find_last_not_of(" \t\r\n", open - 1) + 1;
  for (int depth = 0; name > statement; --name) {
    const auto letter = static_cast<unsigned char>(text[name - 1]);
    depth += static_cast<int>(letter == '>') - static_cast<int>(letter == '<');
    if (depth == 0 && letter != '<' && letter != '_' && letter != ':' && std::isalnum(letter) == 0) break;
  }
  text.replace(close, 3, ")").replace(open, 3, " >(").insert(name, "gpulabLaunch<");
}

// nvcc runs no constructor for a shared variable, and clang refuses one. So the declaration becomes that of a type, and
// the variable a reference to plain shared bytes. Clang points at its name.
void rewriteSharedObjectAt(std::string& text, std::size_t position) {
  static const std::regex before(R"((?:static\s+)?__shared__\s+(?:static\s+)?)"), after(R"((\w+)([^;=,({]*);)");
  const std::size_t statement = text.find_last_of(";{}", position) + 1;
  const std::string head = text.substr(statement, position - statement),
                    tail = text.substr(position, text.find(';', position) + 1 - position);
  std::smatch keywords, declarator;
  if (!std::regex_search(head, keywords, before) || !std::regex_match(tail, declarator, after)) return;
  const std::string type = keywords.suffix().str();
  const bool declaresOthers = type.find(',', type.rfind('>') + 1) != std::string::npos;
  if (declaresOthers || std::ranges::count(keywords.str(), '\n') != 0) return;
  text.replace(position, tail.size(),
               fmt::format("{0}_type{1}; __shared__ __align__(alignof({0}_type)) char {0}_bytes[sizeof({0}_type)]; "
                           "{0}_type& {0} = reinterpret_cast<{0}_type&>({0}_bytes);",
                           declarator.str(1), declarator.str(2)));
  text.replace(statement + keywords.position(), keywords.length(), "typedef ");
}

void rewriteAlignasAt(std::string& text, std::size_t position) {
  constexpr std::string_view keyword = "alignas";
  if (text.compare(position, keyword.size(), keyword) == 0) text.replace(position, keyword.size(), "GPULAB_ALIGNAS");
}

// nvcc needs no comma between the operands of inline assembly.
void addCommaAt(std::string& text, std::size_t position) {
  static const std::regex operand(R"("[=+]?[a-z]"\s*\()");
  const bool followsOperand =
      position > 0 && text.find_last_not_of(" \t\r\n", position - 1) == text.rfind(')', position);
  if (followsOperand && std::regex_search(text.substr(position, 8), operand, std::regex_constants::match_continuous))
    text.insert(position, ",");
}

// In inline assembly, nvcc takes %laneid as well as %%laneid.
void doublePercentSignsAt(std::string& text, std::size_t position) {
  static const std::regex name(R"(([^%])%([A-Za-z_]))"), endOfStrings(R"("\s*[:)])");
  const std::size_t start = text.rfind('%', position) - 1;
  std::smatch end;
  const std::string rest = text.substr(std::min(start, text.size()), 4096);
  if (!std::regex_search(rest, end, endOfStrings)) return;
  text.replace(start, end.position(), std::regex_replace(end.prefix().str(), name, "$1%%$2"));
}

using Rewrite = void (*)(std::string& text, std::size_t position);

Rewrite rewriteFor(const Diagnostic& error) {
  if (isLaunchFromDevice(error)) return rewriteLaunchAt;
  if (error.says({"initialization is not supported for __shared__"})) return rewriteSharedObjectAt;
  if (error.says({"invalid % escape"})) return doublePercentSignsAt;
  if (error.message == "expected ')'") return addCommaAt;
  return error.says({"attribute"}) ? rewriteAlignasAt : nullptr;
}

}  // namespace

bool SourceCorrections::correct(const std::vector<Diagnostic>& diagnostics) {
  std::map<std::string, std::vector<Diagnostic>> errorsByFile;
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool canRemap = !mentions(diagnostic.file, ";") && is_regular_file(Path(diagnostic.file));
    if (diagnostic.isError() && canRemap) errorsByFile[diagnostic.file].push_back(diagnostic);
  }
  bool hasChanged = false;
  for (const auto& [file, errors] : errorsByFile) {
    const std::string original = readFile(copies_.contains(file) ? copies_[file] : Path(file));
    std::string text = original;
    if (std::ranges::any_of(errors, [](const Diagnostic& error) { return error.message.starts_with("expected "); }))
      text = withLaunchesRespaced(text);
    // The last is rewritten first, so that the others do not move.
    std::map<std::size_t, Rewrite, std::greater<>> rewrites;
    for (const Diagnostic& error : errors) {
      if (const Rewrite rewrite = rewriteFor(error)) rewrites[offsetOf(text, error)] = rewrite;
    }
    for (const auto& [position, rewrite] : rewrites) rewrite(text, position);
    if (text == original) continue;
    writeFile(copies_[file] = scratch_.newPath("corrected.cu"), text);
    hasChanged = true;
  }
  return hasChanged;
}

Flags SourceCorrections::flags() const {
  Flags flags;
  for (const auto& [file, copy] : copies_)
    flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy.string()});
  return flags;
}

}  // namespace gpulab::sim
