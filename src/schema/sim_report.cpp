#include "schema/sim_report.h"

#include <fstream>
#include <set>

#include "schema/report_json.h"

namespace gpulab::report {

// The locations are sorted, because a race may report its two accesses in either order.
std::string identityOf(const Finding& finding) {
  std::set<std::string> places;
  for (const Location& location : finding.locations) places.insert(location.file + ':' + std::to_string(location.line));
  std::string identity(nameOf(finding.kind));
  for (const std::string& place : places) identity += '\0' + place;
  if (places.empty()) identity += '\0' + finding.message.text();
  return identity;
}

std::uint64_t SimReport::read(const std::filesystem::path& file, std::uint64_t offset) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return offset;
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  for (std::string line; std::getline(stream, line) && !stream.eof();) offset += addLines(line + '\n');
  return offset;
}

std::size_t SimReport::addLines(std::string_view text) {
  std::size_t start = 0;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', start)) {
    const std::string_view line = text.substr(start, end - start);
    const bool blank = line.find_first_not_of(" \t\r") == std::string_view::npos;
    if (!blank && !addJsonLine(*this, line)) ++unreadableLines_;
    start = end + 1;
  }
  return start;
}

void SimReport::add(Finding finding) {
  if (reword) reword(finding);
  const auto [entry, isNew] = findingIndex_.try_emplace(identityOf(finding), findings_.size());
  if (isNew) {
    findings_.push_back(std::move(finding));
    return;
  }
  Finding& known = findings_[entry->second];
  const std::uint64_t count = known.count + finding.count;
  // An earlier warning must not hide an error on the same line.
  if (known.severity == Severity::warning && finding.severity == Severity::error) known = std::move(finding);
  known.count = count;
}

void SimReport::merge(const SimReport& other) {
  for (const Finding& finding : other.findings_) add(finding);
  launches_.insert(launches_.end(), other.launches_.begin(), other.launches_.end());
  operations_.insert(operations_.end(), other.operations_.begin(), other.operations_.end());
  sources_.insert(other.sources_.begin(), other.sources_.end());
  unreadableLines_ += other.unreadableLines_;
}

double SimReport::kernelMilliseconds() const {
  double total = 0;
  for (const Launch& launch : launches_) total += launch.estimate ? launch.estimate->milliseconds : 0;
  return total;
}

int SimReport::exitStatus() const {
  for (const Finding& finding : findings_) {
    if (finding.severity == Severity::error) return finding.kind == FindingKind::unsupported ? 2 : 1;
  }
  return 0;
}

std::optional<double> SimReport::counter(std::string_view name) const {
  const bool alwaysCounted = name == "bytes_read" || name == "bytes_written";
  std::optional<Counters> total;
  for (const Launch& launch : launches_) {
    if (!launch.counted && !alwaysCounted) continue;
    if (!total) total.emplace();
    *total += launch.counters;
  }
  return total ? counterValue(*total, name) : std::nullopt;
}

std::optional<Location> SimReport::lineToBlame(std::string_view name) const {
  std::map<std::pair<std::string, int>, Counters> lines;
  for (const Launch& launch : launches_) {
    for (const LineProfile& line : launch.lines) {
      if (line.line > 0) lines[{line.file, line.line}] += line.counters;
    }
  }
  std::optional<Location> worst;
  double largestShare = 0;
  for (const auto& [place, counters] : lines) {
    const double share = blameShare(counters, name);
    if (share <= largestShare) continue;
    largestShare = share;
    worst = Location{place.first, place.second};
  }
  return worst;
}

}  // namespace gpulab::report
