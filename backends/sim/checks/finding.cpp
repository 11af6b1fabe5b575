#include "checks/finding.h"

#include <fmt/core.h>

#include <algorithm>

namespace gpulab::sim {

std::string_view nameOf(FindingKind kind) {
  static constexpr std::string_view names[] = {"out-of-bounds",
                                               "race",
                                               "barrier-divergence",
                                               "uninitialized",
                                               "misaligned",
                                               "host-pointer-on-device",
                                               "device-pointer-on-host",
                                               "use-after-free",
                                               "invalid-free",
                                               "invalid-launch",
                                               "invalid-copy",
                                               "missing-sync",
                                               "warp-mask",
                                               "hang",
                                               "leak",
                                               "unsupported",
                                               "assertion",
                                               "invalid-call"};
  return names[static_cast<int>(kind)];
}

Index3 unflatten(std::uint64_t index, const Index3& extent) {
  return {static_cast<std::uint32_t>(index % extent[0]), static_cast<std::uint32_t>(index / extent[0] % extent[1]),
          static_cast<std::uint32_t>(index / extent[0] / extent[1])};
}

std::string describeIndex(std::uint64_t index, const Index3& extent) {
  const auto [x, y, z] = unflatten(index, extent);
  if (extent[2] > 1) return fmt::format("({}, {}, {})", x, y, z);
  return extent[1] > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

Finding* FindingLog::add(FindingKind kind, Severity severity, SiteId site, SiteId otherSite, std::uint64_t block,
                         std::uint64_t count) {
  const auto [entry, added] =
      entries.try_emplace({kind, severity, std::min(site, otherSite), std::max(site, otherSite)});
  Finding& finding = entry->second.finding;
  if (!added) {
    finding.count += count;
    return nullptr;
  }
  entry->second.order = {block, entries.size()};
  finding.kind = kind;
  finding.severity = severity;
  finding.count = count;
  return &finding;
}

void FindingLog::merge(FindingLog&& other) {
  entries.merge(other.entries);
  for (auto& [key, theirs] : other.entries) {
    Entry& ours = entries[key];
    if (theirs.order < ours.order) std::swap(ours, theirs);
    ours.finding.count += theirs.finding.count;
  }
}

std::vector<Finding> FindingLog::take() {
  std::vector<Entry*> sorted;
  for (auto& [key, entry] : entries) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, {}, [](const Entry* entry) { return entry->order; });
  std::vector<Finding> findings;
  findings.reserve(sorted.size());
  for (Entry* entry : sorted) findings.push_back(std::move(entry->finding));
  entries.clear();
  return findings;
}

}  // namespace gpulab::sim
