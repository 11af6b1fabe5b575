// The kinds of finding, and the verdicts. Each kind is also a verdict: that of a case in which it was the first error.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>

namespace gpulab::report {

enum class FindingKind : std::uint8_t {
#define FINDING_KIND(enumerator, name, isOptional) enumerator,
#include "schema/finding_kinds.inc"
#undef FINDING_KIND
};

enum class Verdict : std::uint8_t {
#define FINDING_KIND(enumerator, name, isOptional) enumerator,
#include "schema/finding_kinds.inc"
#undef FINDING_KIND
#define VERDICT(enumerator, name) enumerator,
#include "schema/verdicts.inc"
#undef VERDICT
};

constexpr Verdict verdictOf(FindingKind kind) { return static_cast<Verdict>(kind); }

std::string_view nameOf(Verdict verdict);
inline std::string_view nameOf(FindingKind kind) { return nameOf(verdictOf(kind)); }

std::optional<Verdict> verdictNamed(std::string_view name);
std::optional<FindingKind> findingKindNamed(std::string_view name);

// Whether it comes from a checker that --no-checks turns off.
bool isFromOptionalCheck(Verdict verdict);

FindingKind lastOf(FindingKind);
Verdict lastOf(Verdict);

}  // namespace gpulab::report

template <>
struct fmt::formatter<gpulab::report::Verdict> : fmt::formatter<fmt::string_view> {
  auto format(gpulab::report::Verdict verdict, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>(*this).format(nameOf(verdict), context);
  }
};
