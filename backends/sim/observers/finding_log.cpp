#include "observers/finding_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace gpulab::sim {

void identifyThread(Finding& finding, const Step& step, int lane) {
  finding.kernel = step.block.pass.kernel.name;
  finding.blockAndThread = {step.block.position, unflatten(step.warp.firstThread + lane, step.block.launch().block)};
  finding.locations = {{{step.site()}, {}}};
}

Phrase threadName(const Step& step, int lane) {
  return phrase("thread {}", describeIndex(step.warp.firstThread + lane, step.block.launch().block));
}

std::string describeIndex(std::uint64_t index, const Index3& extent) {
  const auto [x, y, z] = unflatten(index, extent);
  if (extent[2] > 1) return fmt::format("({}, {}, {})", x, y, z);
  return extent[1] > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

Finding* FindingLog::report(const Step& step, FindingKind kind, LaneMask faulty, Severity severity, SiteId otherSite) {
  const Pass& pass = step.block.pass;
  if (severity == Severity::error && !pass.plan.isSerial && kind != FindingKind::hang) throw Restart();
  const bool isOptional = kind == FindingKind::race || severity == Severity::warning;
  if (pass.plan.isCounting || (isOptional && !pass.gpu.settings.checks)) return nullptr;
  Finding* finding = add(kind, severity, step.site(), otherSite, step.block.index, std::popcount(faulty));
  if (finding != nullptr) identifyThread(*finding, step, firstLane(faulty));
  return finding;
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
  lastAdded = &finding;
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

std::vector<Finding> FindingLog::soFar() const {
  std::vector<const Entry*> sorted;
  for (const auto& [key, entry] : entries) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, {}, [](const Entry* entry) { return entry->order; });
  std::vector<Finding> findings;
  findings.reserve(sorted.size());
  for (const Entry* entry : sorted) findings.push_back(entry->finding);
  return findings;
}

}  // namespace gpulab::sim
