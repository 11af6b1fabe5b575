#include "harness/protocol/job.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "schema/phrase_json.h"
#include "schema/report_json.h"

namespace gpulab::harness {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, worker, device, environment, seed, onlyCases, timeoutSeconds, ownTimeOnly,
                                   guardDeviceMemory, benchmark, compareOutputs, flushBytes, translations, probe,
                                   sanitized, survivesKernelFault, keepPictures, onlySimulatedBenchmarks, fidelity,
                                   chosenCase, smallInputs, writesTranscript, explainedCall, debugs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, width, height, rgb)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, limit, value, bound, isUpperBound)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallRecord, description, inputBytes, outputBytes, simulatorLines, hostShare,
                                   mayHideHostWork, figures, fidelity, solutionKernelMilliseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, bytes, flops, milliseconds, wallMilliseconds, verifiedRuns,
                                   deviceMilliseconds, includesHost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseResult, name, verdict, call, message, printed, calls, timing, unchecked, picture,
                                   isHidden, explanation, transcript)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results, cases, fault)

namespace {

constexpr int format = 2;

std::string withFormat(nlohmann::json document) {
  document["format"] = format;
  return document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

nlohmann::json parseChecked(const std::string& text) {
  auto document = nlohmann::json::parse(text);
  if (document.at("format") > format) throw std::runtime_error(tr("the judge is from another version of gpulab"));
  return document;
}

// Format 1 has fewer fields in its cases and calls.
// It also has plain text in place of Phrases, which needs no conversion.
void addNewFields(nlohmann::json& results) {
  const nlohmann::json defaults = CallRecord();
  for (nlohmann::json& result : results.at("cases")) {
    result.update({{"isHidden", false}, {"explanation", ""}, {"transcript", ""}});
    result.at("timing").update({{"deviceMilliseconds", nlohmann::json::array()}, {"includesHost", true}});
    for (nlohmann::json& call : result.at("calls")) call.insert(defaults.begin(), defaults.end());
  }
}

}  // namespace

std::string toJsonText(const Job& job) { return withFormat(job); }
std::string toJsonText(const Results& results) { return withFormat(results); }
Job parseJob(const std::string& text) { return parseChecked(text).get<Job>(); }

Results parseResults(const std::string& text) {
  nlohmann::json document = parseChecked(text);
  if (document.at("format") == 1) addNewFields(document);
  return document.get<Results>();
}

}  // namespace gpulab::harness
