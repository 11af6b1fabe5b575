#include "harness/protocol/job.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/language/language.h"

namespace gpulab::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, worker, workerEnvironment, simulatorReport, seed, timeoutSeconds, ownTimeOnly,
                                   guardDeviceMemory, benchmark, compareOutputs, flushBytes, translations, probe,
                                   sanitized, survivesKernelFault, keepPictures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, width, height, rgb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallRecord, description, inputBytes, outputBytes, simulatorLines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, bytes, flops, milliseconds, wallMilliseconds, verifiedRuns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, verdict, call, message, printed, calls, timing, unchecked, picture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results, cases, fault)

namespace {

constexpr int format = 1;

std::string withFormat(nlohmann::json document) {
  document["format"] = format;
  return document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

nlohmann::json parseChecked(const std::string& text) {
  auto document = nlohmann::json::parse(text);
  if (document.at("format") != format) throw std::runtime_error(tr("the judge is from another version of gpulab"));
  return document;
}

}  // namespace

std::string toJsonText(const Job& job) { return withFormat(job); }
std::string toJsonText(const Results& results) { return withFormat(results); }
Job parseJob(const std::string& text) { return parseChecked(text).get<Job>(); }
Results parseResults(const std::string& text) { return parseChecked(text).get<Results>(); }

}  // namespace gpulab::harness
