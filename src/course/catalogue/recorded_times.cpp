#include "course/catalogue/recorded_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/language/language.h"

namespace gpulab::course {
namespace {

RecordedTime readRecordedTime(const TomlTable& table) {
  table.allowOnly({"file", "benchmark", "whole_ms", "device_ms", "kernels_ms"});
  const auto milliseconds = [&](const char* key) {
    const double value = table.number(key);
    if (!std::isfinite(value) || value <= 0)
      table.fail(key, tr("a time must be above 0; delete this file, and run `gpulab verify`"));
    return value;
  };
  const auto optional = [&](const char* key) { return table.has(key) ? milliseconds(key) : 0; };
  return {table.string("file"), table.string("benchmark"), milliseconds("whole_ms"), optional("device_ms"),
          optional("kernels_ms")};
}

std::string recordedTimeText(const RecordedTime& time) {
  std::string text = fmt::format("file = {}, benchmark = {}, whole_ms = {:.6g}", tomlString(time.file),
                                 tomlString(time.benchmark), time.wholeMilliseconds);
  if (time.deviceMilliseconds > 0) text += fmt::format(", device_ms = {:.6g}", time.deviceMilliseconds);
  if (time.kernelMilliseconds > 0) text += fmt::format(", kernels_ms = {:.6g}", time.kernelMilliseconds);
  return text;
}

}  // namespace

const RecordedTime* RecordedRun::find(const std::string& file, const std::string& benchmark) const {
  const auto found = std::ranges::find_if(
      times, [&](const RecordedTime& time) { return time.file == file && time.benchmark == benchmark; });
  return found != times.end() ? &*found : nullptr;
}

std::vector<RecordedRun> readRecordedRuns(const TomlTable& file) {
  file.allowOnly({"format", "runs"});
  std::vector<RecordedRun> runs;
  for (const TomlTable& table : file.tables("runs")) {
    table.allowOnly({"device", "estimated", "fingerprint", "times"});
    runs.push_back({table.string("device"), table.boolean("estimated"), table.string("fingerprint")});
    for (const TomlTable& time : table.tables("times")) runs.back().times.push_back(readRecordedTime(time));
  }
  return runs;
}

std::vector<RecordedRun> recordedRunsOf(const Lab& lab) {
  const Path file = lab.folder / recordedTimesFile;
  return exists(file) ? readRecordedRuns(TomlTable::load(file)) : std::vector<RecordedRun>();
}

std::string recordedRunsText(const std::vector<RecordedRun>& runs) {
  std::string text = "format = 1\n# gpulab writes this file.\n";
  for (const RecordedRun& run : runs) {
    text += fmt::format("\n[[runs]]\ndevice = {}\nestimated = {}\nfingerprint = {}\ntimes = [\n",
                        tomlString(run.device), run.isEstimate, tomlString(run.fingerprint));
    for (const RecordedTime& time : run.times) text += fmt::format("  {{ {} }},\n", recordedTimeText(time));
    text += "]\n";
  }
  return text;
}

}  // namespace gpulab::course
