#include "driver/diagnostics.h"

#include <algorithm>
#include <optional>
#include <sstream>

namespace gpulab::sim {
namespace {

std::string withoutColors(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\033[")) {
      at = std::min(text.find('m', at), text.size());
    } else {
      plain += text[at];
    }
  }
  return plain;
}

// Takes ":NUMBER" off the end. Returns 0 if there is none.
int takeLastNumber(std::string& text) {
  const std::size_t colon = text.find_last_not_of("0123456789");
  if (colon == std::string::npos || text[colon] != ':') return 0;
  const int number = std::atoi(&text[colon + 1]);
  text.erase(colon);
  return number;
}

// "FILE:LINE:COLUMN: LEVEL: MESSAGE", where the place may be missing.
std::optional<Diagnostic> parseHeading(const std::string& line) {
  const std::string spaced = ": " + line;
  Diagnostic diagnostic;
  std::size_t first = std::string::npos;
  for (const std::string level : {"error", "fatal error", "warning", "note"}) {
    const std::size_t at = spaced.find(": " + level + ": ");
    if (at >= first) continue;
    first = at;
    diagnostic.level = level;
  }
  if (first == std::string::npos) return std::nullopt;
  diagnostic.message = line.substr(first + diagnostic.level.size() + 2);
  diagnostic.file = line.substr(0, std::max<std::size_t>(first, 2) - 2);
  diagnostic.column = takeLastNumber(diagnostic.file);
  diagnostic.line = takeLastNumber(diagnostic.file);
  if (diagnostic.line == 0) diagnostic.file.clear();
  return diagnostic;
}

// Since version 17, clang puts the line's number before the code.
std::string withoutLineNumber(const std::string& code) {
  const std::size_t bar = code.find_first_not_of(" 0123456789");
  return bar != std::string::npos && code.substr(bar).starts_with("| ") ? code.substr(bar + 2) : code;
}

}  // namespace

bool Diagnostic::says(std::initializer_list<std::string_view> parts) const {
  std::size_t at = 0;
  return std::ranges::all_of(parts,
                             [&](std::string_view part) { return (at = message.find(part, at)) != std::string::npos; });
}

std::string Diagnostic::quotedName() const {
  const std::size_t open = message.find('\'');
  return open == std::string::npos ? "" : message.substr(open + 1, message.find('\'', open + 1) - open - 1);
}

std::vector<Diagnostic> diagnosticsIn(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  std::istringstream lines{std::string(log)};
  bool codeComesNext = false;
  for (std::string colored; std::getline(lines, colored);) {
    const std::string line = withoutColors(colored);
    std::optional<Diagnostic> heading = parseHeading(line);
    if (heading) {
      diagnostics.push_back(*heading);
    } else if (codeComesNext) {
      diagnostics.back().code = withoutLineNumber(line);
    }
    const bool isAside = line.starts_with("In file included from") || mentions(line, " generated when compiling");
    if (!diagnostics.empty() && !isAside) diagnostics.back().text += colored + (colored != line ? "\033[0m\n" : "\n");
    codeComesNext = heading.has_value();
  }
  return diagnostics;
}

bool isLaunchFromDevice(const Diagnostic& diagnostic) {
  return diagnostic.says({"reference to __global__ function ", " in __"}) ||
         diagnostic.says({"reference to __host__ function '__cudaPushCallConfiguration'"}) ||
         diagnostic.says({"no matching function for call to '__cudaPushCallConfiguration'"});
}

std::vector<KnownOverrun> overrunsAmong(const std::vector<Diagnostic>& diagnostics) {
  constexpr std::string_view start = "array index ";
  std::vector<KnownOverrun> overruns;
  const Diagnostic* warning = nullptr;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.level != "note") {
      const bool isOverrun =
          diagnostic.message.starts_with(start) && (diagnostic.says({" is past"}) || diagnostic.says({" is before"}));
      warning = isOverrun ? &diagnostic : nullptr;
    } else if (warning != nullptr && diagnostic.says({"array ", " declared here"})) {
      overruns.push_back({warning->file.substr(warning->file.rfind('/') + 1), static_cast<std::uint32_t>(warning->line),
                          diagnostic.quotedName(), std::atoll(&warning->message[start.size()])});
      warning = nullptr;
    }
  }
  return overruns;
}

}  // namespace gpulab::sim
