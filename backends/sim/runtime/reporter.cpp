#include "runtime/reporter.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/language/language.h"

namespace gpulab::sim {
namespace {

using nlohmann::json;

std::string lineWith(const char* key, json value) {
  return json{{key, std::move(value)}}.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

std::string laneDigits(LaneMask lanes, int warpSize) {
  std::string digits;
  for (int lane = 0; lane < warpSize; ++lane) digits += hasLane(lanes, lane) ? '1' : '0';
  return digits;
}

void addPictures(json& line, const Counters& counters, const Launch& launch, int warpSize) {
  if (const auto& access = counters.worstAccess) {
    json addresses = json::array();
    for (int lane = 0; lane < warpSize; ++lane)
      addresses.push_back(hasLane(access->lanes, lane) ? json(access->offsets[lane]) : json());
    line["worst_access"] = {{"space", access->isShared ? "shared" : "global"},
                            {"store", access->isStore},
                            {"bytes", access->bytes},
                            {"addresses", addresses},
                            {"cost", access->cost},
                            {"ideal", access->ideal},
                            {"block", unflatten(access->block, launch.grid)},
                            {"warp", access->warp}};
  }
  if (const auto& branch = counters.divergence) {
    line["divergence"] = {{"active", laneDigits(branch->lanes, warpSize)},
                          {"taken", laneDigits(branch->taken, warpSize)},
                          {"block", unflatten(branch->block, launch.grid)},
                          {"warp", branch->warp}};
  }
}

void addCounters(json& entry, const Device& device, const Launch& launch, const std::vector<Counters>& bySite) {
  Counters total;
  std::map<std::pair<std::string, std::uint32_t>, Counters> byLine;
  for (SiteId site = 0; site < bySite.size(); ++site) {
    if (bySite[site].values[static_cast<int>(Counter::Instructions)] == 0) continue;
    total.merge(bySite[site]);
    if (site != noSite) byLine[{device.program.line(site).file, device.program.line(site).line}].merge(bySite[site]);
  }
  for (std::size_t at = 0; at < counterNames.size(); ++at) entry[std::string(counterNames[at])] = total.values[at];
  entry["lines"] = json::array();
  for (const auto& [place, counters] : byLine) {
    json line{{"file", place.first}, {"line", place.second}};
    for (std::size_t at = 0; at < counterNames.size(); ++at) {
      if (counters.values[at] != 0) line[std::string(counterNames[at])] = counters.values[at];
    }
    if (device.settings.pictures) addPictures(line, counters, launch, device.profile.warpSize);
    entry["lines"].push_back(std::move(line));
  }
}

json describeOccupancy(const DeviceProfile& profile, const Launch& launch) {
  const Kernel& kernel = *launch.optimizedKernel;
  const auto threads = static_cast<int>(volume(launch.block));
  const std::size_t sharedBytes = kernel.staticSharedBytes + launch.dynamicSharedBytes;
  const Occupancy occupancy = computeOccupancy(profile, threads, kernel.registers, sharedBytes);
  return {{"blocks_per_sm", occupancy.blocks},
          {"warps_per_sm", occupancy.blocks * ((threads + profile.warpSize - 1) / profile.warpSize)},
          {"max_warps_per_sm", profile.maxThreads / profile.warpSize},
          {"limited_by", occupancy.limitedBy},
          {"registers_per_thread", kernel.registers},
          {"registers_from", kernel.registersFromPtxas ? "ptxas" : "estimate"},
          {"shared_bytes_per_block", sharedBytes}};
}

}  // namespace

Reporter::Reporter(const Device& device, const char* path) : device(device), hasTimeline(device.settings.pictures) {
  if (path == nullptr || *path == '\0') return;
  file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) throw std::system_error(errno, std::generic_category(), tr("cannot write the report {}", path));
}

void Reporter::append(const std::string& line) const {
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(file, rest.data(), rest.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {  // Going on would pass a program whose findings were lost.
      std::perror(tr("gpulab simulator: cannot write the report").c_str());
      _exit(2);
    }
    rest.remove_prefix(written);
  }
}

std::optional<SourceLine> Reporter::lineOf(const Place& place) {
  return place.site != noSite ? device.program.line(place.site) : hostLines.lineOf(place.hostStack);
}

std::string Reporter::nameOf(const Place& place) {
  const std::optional<SourceLine> line = lineOf(place);
  return line ? fmt::format("{}:{}", std::filesystem::path(line->file).filename().string(), line->line) : "";
}

Reporter::Identity Reporter::identityOf(const Finding& finding) {
  Identity identity{finding.kind, {}};
  for (const Location& location : finding.locations) {
    if (const auto line = lineOf(location.place)) identity.second.emplace(line->file, line->line);
  }
  return identity;
}

void Reporter::print(const Finding& finding) {
  if (finding.severity == Severity::Error) status = std::max(status, finding.kind == FindingKind::Unsupported ? 2 : 1);
  if (!printed.insert(identityOf(finding)).second) return;
  std::string text = tr("{}[{}]: {}\n", finding.severity == Severity::Error ? tr("error") : tr("warning"),
                        sim::nameOf(finding.kind), finding.message);
  for (const Location& location : finding.locations)
    text += "  " + nameOf(location.place) + (location.label.empty() ? "" : tr(": {}", location.label)) + '\n';
  fmt::print(stderr, "{}  {}\n", text, tr("help: {}", finding.help));
}

void Reporter::report(const Finding& finding) {
  if (file < 0) return print(finding);
  json entry{{"kind", sim::nameOf(finding.kind)},
             {"severity", finding.severity == Severity::Error ? "error" : "warning"},
             {"message", finding.message},
             {"locations", json::array()},
             {"help", finding.help},
             {"notes", json::array()},
             {"count", finding.count}};
  for (const Location& location : finding.locations) {
    if (const auto line = lineOf(location.place)) {
      entry["locations"].push_back(
          {{"file", line->file}, {"line", line->line}, {"column", line->column}, {"label", location.label}});
    }
  }
  for (const Note& note : finding.notes) {
    const std::string place = note.place ? nameOf(*note.place) : "";
    entry["notes"].push_back(place.empty() ? note.text
                                           : formatTranslated(note.withPlace, fmt::make_format_args(note.text, place)));
  }
  if (finding.blockAndThread) {
    entry["kernel"] = finding.kernel;
    entry["block"] = finding.blockAndThread->first;
    entry["thread"] = finding.blockAndThread->second;
  }
  append(lineWith("finding", std::move(entry)));
}

void Reporter::report(const std::vector<Finding>& findings) {
  std::vector<Finding> merged;
  std::map<std::pair<Severity, Identity>, std::size_t> positions;
  for (const Finding& finding : findings) {
    const auto [position, added] = positions.try_emplace({finding.severity, identityOf(finding)}, merged.size());
    if (added) merged.push_back(finding);
    // Each access of `c[i] = a[i] + b[i]` fails in the same threads, so their counts are not added.
    merged[position->second].count = std::max(merged[position->second].count, finding.count);
  }
  for (const Finding& finding : merged) report(finding);
}

void Reporter::reportLaunch(const Launch& launch, const LaunchResult& result, int stream) {
  if (file < 0) return;
  json entry{{"kernel", launch.kernel->name},
             {"grid", launch.grid},
             {"block", launch.block},
             {"dynamic_shared_bytes", launch.dynamicSharedBytes},
             {"stream", stream},
             {"device", device.profile.key},
             {"warp_size", device.profile.warpSize},
             {"bytes_printed", result.output.size()},
             {"bytes_read", result.traffic.bytesRead},
             {"bytes_written", result.traffic.bytesWritten},
             {"most_bytes_read_by_a_thread", result.traffic.mostBytesReadByAThread}};
  if (launch.kernel->fromModule) entry["from_module"] = true;
  if (!result.counters.empty()) {
    addCounters(entry, device, launch, result.counters);
    entry["occupancy"] = describeOccupancy(device.profile, launch);
  }
  if (const PtxasFigures* ptxas = launch.kernel->ptxas) {
    entry["ptxas"] = {
        {"registers", ptxas->registers}, {"stack_bytes", ptxas->stackBytes}, {"spill_bytes", ptxas->spillBytes}};
  }
  append(lineWith("launch", std::move(entry)));
}

void Reporter::reportSource(const std::string& name, const std::string& text) const {
  if (file >= 0) append(lineWith("source", {{"file", name}, {"text", text}}));
}

void Reporter::reportJob(const Job& job) {
  static constexpr std::string_view kinds[] = {"kernel",       "copy-to-device", "copy-to-host",  "copy-on-device",
                                               "copy-on-host", "memset",         "host-function", "allocate",
                                               "free",         "prefetch"};
  if (file < 0 || !hasTimeline) return;
  const Work& work = job.work;
  json entry{{"id", job.id},        {"kind", kinds[static_cast<int>(work.kind)]},
             {"name", work.name},   {"stream", job.stream},
             {"bytes", work.bytes}, {"pageable", work.pageable},
             {"after", job.after}};
  if (work.graphLaunch != 0) entry.update({{"graph_launch", work.graphLaunch}, {"graph_node", work.graphNode}});
  if (const auto line = device.settings.pictures ? lineOf(work.place) : std::nullopt) {
    entry["file"] = line->file;
    entry["line"] = line->line;
  }
  append(lineWith("operation", std::move(entry)));
}

}  // namespace gpulab::sim
