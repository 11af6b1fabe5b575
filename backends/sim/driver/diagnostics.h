// Reads what clang printed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/image.h"

namespace gpulab::sim {

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

struct Diagnostic {
  std::string file;  // Empty if clang named no place.
  int line = 0;
  int column = 0;
  std::string level;  // "error", "fatal error", "warning" or "note"
  std::string message;
  std::string code;  // The line of source that clang quoted.
  std::string text;  // All that clang printed for it, with any colours.

  bool isError() const { return level.ends_with("error"); }
  // Whether the message has all of these parts, in this order.
  bool says(std::initializer_list<std::string_view> parts) const;
  // The first name in single quotes.
  std::string quotedName() const;
};

std::vector<Diagnostic> diagnosticsIn(std::string_view log);

bool isLaunchFromDevice(const Diagnostic& diagnostic);

std::vector<KnownOverrun> overrunsAmong(const std::vector<Diagnostic>& diagnostics);

}  // namespace gpulab::sim
