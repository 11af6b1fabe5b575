#include "classroom/running/formats.h"

#include <nlohmann/json.hpp>

#include "schema/phrase_json.h"
#include "schema/report_json.h"

namespace gpulab::course {

// Zero stands for an unset warpSize or maxSteps, because zero is not a valid value for either.
void to_json(nlohmann::json& json, const TargetOptions& options) {
  json = {{"backend", options.backend},
          {"warpSize", options.warpSize.value_or(0)},
          {"profile", options.profile},
          {"maxSteps", options.maxSteps.value_or(0)},
          {"noChecks", options.noChecks}};
}

void from_json(const nlohmann::json& json, TargetOptions& options) {
  options = {.backend = json.at("backend"), .profile = json.at("profile"), .noChecks = json.at("noChecks")};
  if (json.at("warpSize") != 0) options.warpSize = json.at("warpSize").get<int>();
  if (json.at("maxSteps") != 0) options.maxSteps = json.at("maxSteps").get<std::uint64_t>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, options, backend, deviceName, architecture, warpSize, features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, name, medianMilliseconds, spread, runs, verifiedRuns, bytesPerSecond,
                                   flopsPerSecond)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comparison, name, measured, baseline, whyTimedWhole, wholeSpeedRatio)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, target, verdict, compilerMessages, notes, leftUnchecked, lab, file, seed,
                                   benchmarks)

}  // namespace gpulab::course

namespace gpulab::sandbox {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SandboxLimits, compileSeconds, callSeconds, memoryBytes, writtenBytes, files,
                                   threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SandboxSettings, mode, limits, secrets, readable)

}  // namespace gpulab::sandbox

namespace gpulab::classroom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredTask, lab, labDigest, seed, target, timed, language, sandbox)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskResult, outcome, remarks)

namespace {

constexpr int storeFormat = 2;  // Format 1 has plain text where format 2 has Phrases.

std::string lineOf(nlohmann::json document) {
  document["format"] = storeFormat;
  return document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

nlohmann::json parseFirstLine(const std::string& text) {
  auto document = nlohmann::json::parse(text.substr(0, text.find('\n')));
  if (document.at("format") > storeFormat) throw std::runtime_error("another format");
  return document;
}

// In format 1, every benchmark timed the whole call.
void addNewFields(nlohmann::json& outcome) {
  for (nlohmann::json& comparison : outcome.at("benchmarks")) {
    comparison["whyTimedWhole"] = phrase("an earlier gpulab measured them");
    auto medianOf = [&](const char* side) { return comparison.at(side).at("medianMilliseconds").get<double>(); };
    comparison["wholeSpeedRatio"] = medianOf("baseline") / medianOf("measured");
  }
}

}  // namespace

std::string taskText(const StoredTask& task) { return lineOf(task); }

// The second line has the cases, as a judge prints them.
std::string resultText(const TaskResult& result) {
  nlohmann::json document = result;
  document["findings"] = nlohmann::json::array();
  for (const report::Finding& finding : result.outcome.simulator.findings()) {
    document["findings"].push_back({{"finding", report::toJson(finding, report::Wording::data)}});
  }
  return lineOf(document) + harness::toJsonText(harness::Results{result.outcome.cases, ""}) + '\n';
}

std::optional<StoredTask> parseTask(const std::string& text) try {
  return parseFirstLine(text).get<StoredTask>();
} catch (const std::exception&) {
  return std::nullopt;
}

std::optional<TaskResult> parseResult(const std::string& text) try {
  nlohmann::json document = parseFirstLine(text);
  if (document.at("format") == 1) addNewFields(document.at("outcome"));
  auto result = document.get<TaskResult>();
  for (const nlohmann::json& line : document.at("findings")) report::addJsonLine(result.outcome.simulator, line.dump());
  result.outcome.cases = harness::parseResults(text.substr(text.find('\n') + 1)).cases;
  return result;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace gpulab::classroom
