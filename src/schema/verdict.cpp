#include "schema/verdict.h"

#include <algorithm>

namespace gpulab::report {
namespace {

constexpr std::string_view verdictNames[] = {
#define FINDING_KIND(enumerator, name, isOptional) name,
#include "schema/finding_kinds.inc"
#undef FINDING_KIND
#define VERDICT(enumerator, name) name,
#include "schema/verdicts.inc"
#undef VERDICT
};

constexpr bool kindIsOptional[] = {
#define FINDING_KIND(enumerator, name, isOptional) isOptional,
#include "schema/finding_kinds.inc"
#undef FINDING_KIND
};

bool isFindingKind(Verdict verdict) { return static_cast<std::size_t>(verdict) < std::size(kindIsOptional); }

}  // namespace

std::string_view nameOf(Verdict verdict) { return verdictNames[static_cast<int>(verdict)]; }

std::optional<Verdict> verdictNamed(std::string_view name) {
  const auto* found = std::ranges::find(verdictNames, name);
  if (found == std::end(verdictNames)) return std::nullopt;
  return static_cast<Verdict>(found - verdictNames);
}

std::optional<FindingKind> findingKindNamed(std::string_view name) {
  std::optional<Verdict> verdict = verdictNamed(name);
  if (!verdict || !isFindingKind(*verdict)) return std::nullopt;
  return static_cast<FindingKind>(*verdict);
}

bool isFromOptionalCheck(Verdict verdict) {
  return isFindingKind(verdict) && kindIsOptional[static_cast<int>(verdict)];
}

FindingKind lastOf(FindingKind) { return static_cast<FindingKind>(std::size(kindIsOptional) - 1); }
Verdict lastOf(Verdict) { return static_cast<Verdict>(std::size(verdictNames) - 1); }

}  // namespace gpulab::report
