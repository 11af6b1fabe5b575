#include "driver/source_corrections.h"

#include <algorithm>
#include <set>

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
  for (int line = 1; line < diagnostic.line; ++line) lineStart = std::min(text.find('\n', lineStart), text.size() - 1) + 1;
  return std::min(lineStart + std::max(diagnostic.column - 1, 0), text.size());
}

// `kernel<<<shape>>>(arguments)` becomes `gpulabLaunch<kernel>(shape)(arguments)`, from cuda_device_runtime_api.h.
// Clang points at the kernel's name, or into the launch.
void rewriteLaunchAt(std::string& text, std::size_t position) {
  constexpr std::string_view separators = ";{}";
  const std::size_t statement = text.find_last_of(separators, position) + 1;
  const std::size_t close = text.find(">>>", position), open = text.rfind("<<<", close);
  if (close == std::string::npos || open == std::string::npos || open < statement || text.find(';', position) < close) return;
  std::size_t name = text.find_last_not_of(" \t\r\n", open - 1) + 1;
  for (int depth = 0; name > statement; --name) {
    const auto letter = static_cast<unsigned char>(text[name - 1]);
    depth += static_cast<int>(letter == '>') - static_cast<int>(letter == '<');
    if (depth == 0 && letter != '<' && letter != '_' && letter != ':' && std::isalnum(letter) == 0) break;
  }
  text.replace(close, 3, ")").replace(open, 3, " >(").insert(name, "gpulabLaunch<");
}

}  // namespace

bool isLaunchFromDevice(const Diagnostic& diagnostic) {
  return diagnostic.says({"reference to __global__ function ", " in __"}) ||
         diagnostic.says({"reference to __host__ function '__cudaPushCallConfiguration'"}) ||
         diagnostic.says({"no matching function for call to '__cudaPushCallConfiguration'"});
}

bool SourceCorrections::correct(const std::vector<Diagnostic>& diagnostics) {
  std::map<std::string, std::vector<Diagnostic>> errorsByFile;
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool canRemap = diagnostic.file.find(';') == std::string::npos && is_regular_file(Path(diagnostic.file));
    if (diagnostic.isError() && canRemap) errorsByFile[diagnostic.file].push_back(diagnostic);
  }
  bool hasChanged = false;
  for (const auto& [file, errors] : errorsByFile) {
    const std::string original = readFile(copies_.contains(file) ? copies_[file] : Path(file));
    std::string text = original;
    std::set<std::size_t, std::greater<>> launches;  // The last is rewritten first, so that the others do not move.
    for (const Diagnostic& error : errors) {
      if (error.message.starts_with("expected ")) text = withLaunchesRespaced(text);
      if (isLaunchFromDevice(error)) launches.insert(offsetOf(text, error));
    }
    for (const std::size_t position : launches) rewriteLaunchAt(text, position);
    if (text == original) continue;
    writeFile(copies_[file] = scratch_.newPath("corrected.cu"), text);
    hasChanged = true;
  }
  return hasChanged;
}

Flags SourceCorrections::flags() const {
  Flags flags;
  for (const auto& [file, copy] : copies_) flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy.string()});
  return flags;
}

}  // namespace gpulab::sim
