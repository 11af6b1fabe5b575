// A fault that the simulator found, or a limit that a check found broken.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/language/phrase.h"
#include "schema/verdict.h"

namespace gpulab::report {

using Index3 = std::array<std::uint64_t, 3>;

struct Location {
  std::string file{};
  int line = 0;  // From 1; 0 when unknown, as is the column.
  int column = 0;
  Phrase label{};
};

enum class Severity : std::uint8_t { error, warning };

struct Finding {
  FindingKind kind = FindingKind::unsupported;
  Severity severity = Severity::error;
  Phrase message{};
  std::vector<Location> locations{};
  std::string kernel{};  // Empty for a fault on the host.
  std::optional<Index3> block{};
  std::optional<Index3> thread{};
  Phrase help{};
  std::vector<Phrase> notes{};
  std::uint64_t count = 1;
};

inline const char* nameOf(Severity severity) { return severity == Severity::error ? "error" : "warning"; }
constexpr Severity lastOf(Severity) { return Severity::warning; }

}  // namespace gpulab::report
