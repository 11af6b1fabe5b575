// A judge is run as `judge JOB.json`, and prints its Results as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/language/language.h"
#include "base/system/process.h"

namespace gpulab::harness {

struct Job {
  std::vector<std::string> worker{};  // The command, with any wrapper such as a sanitizer in front.
  Environment workerEnvironment{};
  std::string simulatorReport{};  // The file that the simulator writes, if the worker runs on it.
  std::uint64_t seed = 0;
  double timeoutSeconds = 0;      // Of one call.
  bool ownTimeOnly = false;       // Waiting for a busy processor does not count towards it.
  bool guardDeviceMemory = true;  // Off where something else checks bounds, which guard zones would blind.
  bool benchmark = false;
  bool compareOutputs = true;  // Off for a baseline that only moves the bytes.
  // Read before each timed run. Several times any GPU's L2, and twice the cache that some AMD GPUs have behind theirs.
  std::uint64_t flushBytes = 512 << 20;
  Translations translations{};  // Of the test's own messages.
  std::string probe{};          // The program that describes the worker's device.
  bool sanitized = false;       // The worker's wrapper complains of any call that fails.
  bool survivesKernelFault = true;
  bool keepPictures = false;
};

// How a case can end. An error that the simulator finds gives its own kind, such as "race".
namespace verdict {
inline constexpr const char* passed = "passed";
inline constexpr const char* compileError = "compile-error";
inline constexpr const char* wrongOutput = "wrong-output";
inline constexpr const char* outOfBounds = "out-of-bounds";
inline constexpr const char* inputChanged = "input-changed";
inline constexpr const char* gpuError = "gpu-error";
inline constexpr const char* crash = "crash";
inline constexpr const char* failed = "failed";  // A whole program ended with a status other than 0.
inline constexpr const char* hang = "hang";
inline constexpr const char* limit = "limit";
inline constexpr const char* sanitizer = "sanitizer";
inline constexpr const char* implausibleTime = "implausible-time";
inline constexpr const char* unsupported = "unsupported";
inline constexpr const char* notRun = "not-run";
}  // namespace verdict

struct CallRecord {
  std::string description;  // "transpose(in, out, rows = 33, columns = 31)"
  std::uint64_t inputBytes = 0;
  std::uint64_t outputBytes = 0;
  std::string simulatorLines;
};

struct Timing {
  double bytes = 0;                      // The least that the work must move,
  double flops = 0;                      // and compute.
  std::vector<double> milliseconds;      // By the worker's events.
  std::vector<double> wallMilliseconds;  // By the judge's own clock.
  int verifiedRuns = 0;
};

struct Picture {
  std::size_t width = 0, height = 0;
  std::vector<std::uint8_t> rgb{};  // Row by row.

  std::size_t pixelCount() const { return width * height; }
};

struct CaseResult {
  std::string name{};
  std::string verdict = verdict::passed;
  std::string call{};  // The one that failed,
  std::string message{};
  std::string printed{};  // and what it printed.
  std::vector<CallRecord> calls{};
  Timing timing{};
  std::vector<std::string> unchecked{};  // What the case could not judge here, and why.
  Picture picture{};

  bool passed() const { return verdict == verdict::passed; }
};

struct Results {
  std::vector<CaseResult> cases;
  std::string fault;  // Set if the judge itself or the machine failed, which is never the student's doing.
};

// The parsers throw if the text is not of this version's making.
std::string toJsonText(const Job& job);
std::string toJsonText(const Results& results);
Job parseJob(const std::string& text);
Results parseResults(const std::string& text);

}  // namespace gpulab::harness
