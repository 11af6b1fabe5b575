#include "course/check/sanitize.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/wording.h"
#include "course/check/judge.h"

namespace gpulab::course {
namespace {

constexpr const char* program = "compute-sanitizer";
constexpr double slowdown = 20;
constexpr int shownLines = 12;

// A clean log has a banner and a summary of no errors. Host backtraces are off, so any other line is a complaint.
std::string complaintsIn(const std::string& log) {
  std::string complaints;
  int count = 0;
  for (std::string_view line : splitLines(log)) {
    line = trimmed(line.substr(std::min(line.find_first_not_of('='), line.size())));
    bool clean = line.empty() || line == "COMPUTE-SANITIZER" || line.find("SUMMARY: 0 ") != std::string_view::npos;
    if (!clean && count++ < shownLines) complaints.append(complaints.empty() ? "" : "\n").append(line);
  }
  return complaints;
}

harness::CaseResult runTool(const char* tool, const Lab& lab, harness::Job job, ScratchFolder& scratch) {
  Path logs = scratch.newPath(tool);
  create_directory(logs);
  // A worker is started again after each failure, so each gets a log of its own.
  job.worker.insert(job.worker.begin(),
                    {program, "--tool", tool, "--show-backtrace", "no", "--log-file", logs / "%p.log"});
  job.guardDeviceMemory = false;
  job.sanitized = true;
  job.timeoutSeconds *= slowdown;
  std::vector<harness::CaseResult> cases = runJudge(lab, job, scratch);

  harness::CaseResult result{.name = phrase("is clean under {} --tool {}", program, tool)};
  for (const harness::CaseResult& each : cases) {
    result.unchecked.insert(result.unchecked.end(), each.unchecked.begin(), each.unchecked.end());
  }
  for (const auto& log : std::filesystem::directory_iterator(logs)) {
    if (result.message.empty()) result.message = complaintsIn(readFile(log));
  }
  if (result.message.text().find("Device not supported") != std::string::npos) {
    throw Error(tr("{} cannot work on this machine; use --backend sim instead:\n{}", program, result.message));
  }
  auto failed = std::ranges::find_if_not(cases, &harness::CaseResult::passed);
  if (failed != cases.end()) {
    result.call = failed->call;
    if (result.message.empty()) result.message = failed->message;
  }
  if (!result.message.empty()) result.verdict = report::Verdict::sanitizer;
  return result;
}

}  // namespace

void requireSanitizer(const Target& target) {
  if (target.backend != "cuda") {
    throw Error(target.isSimulator()
                    ? tr("--sanitize needs an NVIDIA GPU; the simulator makes its own checks without it")
                    : tr("--sanitize needs an NVIDIA GPU; --backend sim makes checks of the same kind"));
  }
  try {
    runProcess({.command = {program, "--version"}});
  } catch (const std::system_error&) {
    throw Error(tr("{} is not on the PATH; it is in the CUDA toolkit's bin folder", program));
  }
}

std::vector<harness::CaseResult> sanitize(const Lab& lab, const harness::Job& job, ScratchFolder& scratch) {
  std::vector<harness::CaseResult> results;
  for (const char* tool : {"memcheck", "racecheck", "synccheck", "initcheck"}) {
    results.push_back(runTool(tool, lab, job, scratch));
    if (!results.back().passed()) break;  // The later tools assume what the earlier ones check.
  }
  return results;
}

}  // namespace gpulab::course
