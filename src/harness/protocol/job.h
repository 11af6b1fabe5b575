// A judge is run as `judge JOB.json`, and prints its Results as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/language/phrase.h"
#include "base/system/process.h"
#include "harness/protocol/figure.h"
#include "schema/verdict.h"

namespace gpulab::harness {

using report::Verdict;

struct Job {
  std::vector<std::string> worker{};  // The command, with any wrapper such as a sanitizer in front.
  std::vector<std::string> device{};  // The command of the simulated device. Empty on a GPU.
  Environment environment{};          // Of both.
  std::uint64_t seed = 0;
  std::vector<std::size_t> onlyCases{};  // By their places in the test. Empty for all.
  double timeoutSeconds = 0;             // Of one call.
  bool ownTimeOnly = false;              // Waiting for a busy processor does not count towards it.
  bool guardDeviceMemory = true;         // Off where something else checks bounds, which guard zones would blind.
  bool benchmark = false;
  bool compareOutputs = true;  // Off for a baseline that only moves the bytes.
  // Read before each timed run. Several times any GPU's L2, and twice the cache that some AMD GPUs have behind theirs.
  std::uint64_t flushBytes = 512 << 20;
  Translations translations{};  // Of the test's own messages.
  std::string probe{};          // The program that describes the worker's device.
  bool sanitized = false;       // The worker's wrapper complains of any call that fails.
  bool survivesKernelFault = true;
  bool keepPictures = false;

  bool isSimulated() const { return !device.empty(); }
};

struct CallRecord {
  std::string description;  // "transpose(in, out, rows = 33, columns = 31)"
  std::uint64_t inputBytes = 0;
  std::uint64_t outputBytes = 0;
  std::string simulatorLines;
  double hostShare = 0;           // Of the results, the share that host code worked out. See judge/host_share.h.
  bool mayHideHostWork = false;   // Enough data went to the host and back for it to have done the work in disguise.
  std::vector<Figure> figures{};  // Those that the test has held against its own limits.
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

// The doctest suite of a teacher's hidden cases.
constexpr const char* hiddenSuite = "hidden";

struct CaseResult {
  Phrase name{};
  Verdict verdict = Verdict::passed;
  Phrase call{};  // The one that failed.
  Phrase message{};
  std::string printed{};  // By the call that failed.
  std::vector<CallRecord> calls{};
  Timing timing{};
  std::vector<Phrase> unchecked{};  // What the case could not judge here, and why.
  Picture picture{};
  bool isHidden = false;  // A student may learn its verdict, and nothing else of it.

  bool passed() const { return verdict == Verdict::passed; }
  // Whether its results are right, whatever limit it broke.
  bool isRight() const { return passed() || verdict == Verdict::limit; }
};

struct Results {
  std::vector<CaseResult> cases;
  std::string fault;  // Set if the judge itself or the machine failed, which is never the student's doing.
};

// The parsers throw if the text is damaged, or from a later version. Results are also stored, so older ones are read.
std::string toJsonText(const Job& job);
std::string toJsonText(const Results& results);
Job parseJob(const std::string& text);
Results parseResults(const std::string& text);

}  // namespace gpulab::harness
