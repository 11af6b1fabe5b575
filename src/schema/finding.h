#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpulab::report {

using Index3 = std::array<std::uint64_t, 3>;

struct Location {
  std::string file{};
  int line = 0;  // From 1; 0 when unknown, as is the column.
  int column = 0;
  std::string label{};
};

enum class Severity { error, warning };

struct Finding {
  std::string kind{};
  Severity severity = Severity::error;
  std::string message{};
  std::vector<Location> locations{};
  std::string kernel{};  // Empty for a fault on the host.
  std::optional<Index3> block{};
  std::optional<Index3> thread{};
  std::string help{};
  std::vector<std::string> notes{};
  std::uint64_t count = 1;
};

inline const char* nameOf(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

}  // namespace gpulab::report
