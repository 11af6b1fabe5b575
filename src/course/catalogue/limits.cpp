#include "course/catalogue/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "base/text/wording.h"

namespace gpulab::course {
namespace {

using Quantities = std::map<std::string, double, std::less<>>;

// What is known of a call without profiling it.
Quantities basicQuantities(const harness::CallRecord& call, const report::SimReport& simulator) {
  std::uint64_t mostRead = 0, mostBlocks = 0;
  for (const report::Launch& launch : simulator.launches()) {
    mostRead = std::max(mostRead, launch.mostBytesReadByAThread);
    mostBlocks = std::max(mostBlocks, launch.grid[0] * launch.grid[1] * launch.grid[2]);
  }
  auto sectors = [](double bytes) { return bytes / report::sectorBytes; };
  return {{"input_bytes", call.inputBytes},
          {"output_bytes", call.outputBytes},
          {"input_sectors", sectors(call.inputBytes)},
          {"output_sectors", sectors(call.outputBytes)},
          {"launches", simulator.launches().size()},
          {"most_blocks_in_a_launch", mostBlocks},
          {"bytes_read", simulator.counter("bytes_read").value_or(0)},
          {"bytes_written", simulator.counter("bytes_written").value_or(0)},
          {"most_bytes_read_by_a_thread", mostRead}};
}

const std::map<std::string, std::uint64_t report::PtxasFigures::*> ptxasQuantities = {
    {"registers_per_thread", &report::PtxasFigures::registers},
    {"spill_bytes", &report::PtxasFigures::spillBytes},
    {"stack_bytes", &report::PtxasFigures::stackBytes}};

bool usesPtxas(const Limit& limit) {
  return ptxasQuantities.contains(limit.counter) || ptxasQuantities.contains(limit.per);
}

// The largest among the launches that ptxas described.
std::optional<double> ptxasQuantity(const std::string& name, const report::SimReport& simulator) {
  std::optional<double> largest;
  for (const report::Launch& launch : simulator.launches()) {
    if (launch.ptxas) largest = std::max<double>(largest.value_or(0), *launch.ptxas.*ptxasQuantities.at(name));
  }
  return largest;
}

bool isBasic(const std::string& name) { return basicQuantities({}, {}).contains(name); }

std::optional<double> quantity(const std::string& name, const Quantities& basic, const report::SimReport& simulator) {
  if (auto found = basic.find(name); found != basic.end()) return found->second;
  if (ptxasQuantities.contains(name)) return ptxasQuantity(name, simulator);
  return simulator.launches().empty() ? report::counterValue({}, name) : simulator.counter(name);
}

std::string readQuantityName(const TomlTable& table, const char* key) {
  std::string name = table.string(key);
  if (isBasic(name) || ptxasQuantities.contains(name) || report::isCounterName(name)) return name;
  std::vector<std::string_view> names = report::counterNames();
  Quantities basic = basicQuantities({}, {});
  for (const auto& entry : basic) {
    if (!report::isCounterName(entry.first)) names.emplace_back(entry.first);
  }
  for (const auto& entry : ptxasQuantities) names.emplace_back(entry.first);
  table.fail(key, tr("there is no counter `{}`; the counters are {}", name, fmt::format("{}", fmt::join(names, ", "))));
}

void update(Limit& limit, const TomlTable& table) {
  if (table.has("counter") || limit.counter.empty()) limit.counter = readQuantityName(table, "counter");
  if (table.has("per")) limit.per = readQuantityName(table, "per");
  if (table.has("at_most")) limit.atMost = table.number("at_most");
  if (table.has("at_least")) limit.atLeast = table.number("at_least");
  if (table.has("from_bytes")) limit.fromBytes = table.number("from_bytes");
  if (table.has("why") || limit.why.en.empty()) limit.why = table.text("why");
  if (!limit.atMost && !limit.atLeast) table.fail("", tr("a limit needs `at_most` or `at_least`"));
}

report::Finding describe(const Limit& limit, double value, const harness::CallRecord& call,
                         const report::SimReport& simulator) {
  bool tooHigh = limit.atMost && value > *limit.atMost;
  std::string name = limit.per.empty() ? limit.counter : limit.counter + " / " + limit.per;
  report::Finding finding{
      .kind = harness::verdict::limit,
      .message = tooHigh
                     ? tr("{} is {}, and this lab needs at most {}", name, decimal(value), decimal(*limit.atMost))
                     : tr("{} is {}, and this lab needs at least {}", name, decimal(value), decimal(*limit.atLeast)),
      .help = limit.why.in(language()),
      .notes = {tr("this is the limit `{}`, in the call {}", limit.name, call.description)}};
  // Too little of a plain count is no one line's doing.
  bool isRatio = !report::counterValue({}, limit.counter);
  if (auto line = simulator.lineToBlame(limit.counter); line && (tooHigh || isRatio)) {
    line->label = tr("this line is most to blame");
    finding.locations.push_back(*line);
  }
  return finding;
}

}  // namespace

std::vector<Limit> readLimits(const TomlTable& file, std::vector<Limit> inherited) {
  if (!file.has("limits")) return inherited;
  TomlTable tables = file.table("limits");
  for (const std::string& name : tables.keys()) {
    TomlTable table = tables.table(name);
    table.allowOnly({"counter", "per", "at_most", "at_least", "from_bytes", "why", "enabled"});
    auto limit = std::ranges::find(inherited, name, &Limit::name);
    if (table.has("enabled") && !table.boolean("enabled")) {
      if (limit == inherited.end()) table.fail("enabled", tr("the course has no limit `{}` to turn off", name));
      inherited.erase(limit);
    } else {
      update(limit != inherited.end() ? *limit : inherited.emplace_back(Limit{.name = name}), table);
    }
  }
  return inherited;
}

bool needsCounters(const std::vector<Limit>& limits) {
  return std::ranges::any_of(limits, [](const Limit& limit) {
    return !isBasic(limit.counter) || (!limit.per.empty() && !isBasic(limit.per));
  });
}

bool needsPtxas(const std::vector<Limit>& limits) { return std::ranges::any_of(limits, usesPtxas); }

std::optional<std::string> uncheckedWithoutPtxas(const std::vector<Limit>& limits, const report::SimReport& simulator) {
  std::vector<std::string> names;
  for (const Limit& limit : limits) {
    if (usesPtxas(limit)) names.push_back(limit.name);
  }
  auto isDescribed = [](const report::Launch& launch) { return launch.ptxas.has_value(); };
  if (names.empty() || std::ranges::all_of(simulator.launches(), isDescribed)) return std::nullopt;
  return tr(
      "left unchecked: {}. That takes ptxas, NVIDIA's assembler, but gpulab was built without nvcc, or nvcc does not "
      "compile this file. The CUDA toolkit can be installed without a GPU; then build gpulab again",
      fmt::format("{}", fmt::join(names, ", ")));
}

std::optional<report::Finding> brokenLimit(const std::vector<Limit>& limits, const harness::CallRecord& call) {
  report::SimReport simulator;
  simulator.addLines(call.simulatorLines);
  Quantities basic = basicQuantities(call, simulator);
  for (const Limit& limit : limits) {
    if (static_cast<double>(call.inputBytes + call.outputBytes) < limit.fromBytes) continue;
    std::optional<double> above = quantity(limit.counter, basic, simulator);
    std::optional<double> below = limit.per.empty() ? 1 : quantity(limit.per, basic, simulator);
    if (!above || below.value_or(0) == 0) continue;
    double value = *above / *below;
    if (value > limit.atMost.value_or(value) || value < limit.atLeast.value_or(value)) {
      return describe(limit, value, call, simulator);
    }
  }
  return std::nullopt;
}

}  // namespace gpulab::course
