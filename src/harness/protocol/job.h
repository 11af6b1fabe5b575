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

// How the simulator runs a call.
enum class Fidelity : std::uint8_t {
  checked,      // A test case, with all checks.
  sampledTime,  // A benchmark, for its time. A long launch runs only some blocks, so the results may be incomplete.
  verifiedTime  // A benchmark in which every block runs, so its results are always compared.
};

struct Job {
  std::vector<std::string> worker{};  // The command, with any wrapper such as a sanitizer in front.
  std::vector<std::string> device{};  // The command of the simulated device. Empty on a GPU.
  Environment environment{};          // For both the worker and the device.
  std::uint64_t seed = 0;
  std::vector<std::size_t> onlyCases{};  // Indices of the cases to run. If empty, all cases run.
  double timeoutSeconds = 0;             // For one call.
  bool ownTimeOnly = false;              // If set, time spent waiting for a CPU does not count towards the timeout.
  bool guardDeviceMemory = true;  // Off if another tool checks bounds, because guard zones would hide overruns from it.
  bool benchmark = false;
  bool compareOutputs = true;  // Off for a baseline that only moves the bytes.
  // This many bytes are read before each timed run, to flush the caches. It is several times any GPU's L2 cache, and
  // twice the Infinity Cache of some AMD GPUs.
  std::uint64_t flushBytes = 512 << 20;
  Translations translations{};  // For the test's own messages.
  std::string probe{};          // The program that describes the worker's device.
  bool sanitized = false;       // The worker runs under compute-sanitizer, which reports every failed call.
  bool survivesKernelFault = true;
  bool keepPictures = false;
  bool onlySimulatedBenchmarks = false;  // Runs the benchmarks that are small enough for the simulator.
  Fidelity fidelity = Fidelity::checked;
  std::string chosenCase{};  // A case's number, or a part of its name. Only the first such case runs.
  bool smallInputs = false;
  bool writesTranscript = false;
  std::size_t explainedCall = 0;  // If not 0, the values of this call of a case are traced. The first call is 1.
  bool debugs = false;            // The judge passes the debugger's socket on to the device.

  bool isSimulated() const { return !device.empty(); }
  bool estimates() const { return fidelity != Fidelity::checked; }
};

struct CallRecord {
  std::string description;  // "transpose(in, out, rows = 33, columns = 31)"
  std::uint64_t inputBytes = 0;
  std::uint64_t outputBytes = 0;
  std::string simulatorLines;
  double hostShare = 0;           // The fraction of the results that host code computed. See judge/host_share.h.
  bool mayHideHostWork = false;   // Enough data went to the host and back for it to have done the work.
  std::vector<Figure> figures{};  // The values that the test checked with CHECK_LIMIT.
  Fidelity fidelity = Fidelity::checked;
  double solutionKernelMilliseconds = 0;  // For a benchmark in the simulator: what the solution's kernels take.
};

struct Timing {
  double bytes = 0;                      // The minimum memory traffic that the work needs.
  double flops = 0;                      // The minimum number of operations that it needs.
  std::vector<double> milliseconds;      // Whole calls, measured with GPU events in the worker.
  std::vector<double> wallMilliseconds;  // The same calls, measured with the judge's own clock.
  int verifiedRuns = 0;
  std::vector<double> deviceMilliseconds{};  // Other calls, without the host's part. Zero where it could not be hidden.
  bool includesHost = false;                 // The host's part belongs to the task, so it was never hidden.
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
  Phrase call{};  // The call that failed.
  Phrase message{};
  std::string printed{};  // The output of the call that failed.
  std::vector<CallRecord> calls{};
  Timing timing{};
  std::vector<Phrase> unchecked{};  // What the case could not judge here, and why.
  Picture picture{};
  bool isHidden = false;  // The student is told only the verdict.
  std::string
      explanation{};         // Where the first wrong element came from: a finding, as a line of the simulator's report.
  std::string transcript{};  // Each call, with all that it printed.

  bool passed() const { return verdict == Verdict::passed; }
  // Whether the results are right, even if a limit is broken.
  bool isRight() const { return passed() || verdict == Verdict::limit; }
  // Whether it is a benchmark that ran in the simulator.
  bool isEstimate() const { return !calls.empty() && calls.front().fidelity != Fidelity::checked; }
  // How many calls had right results. A case ends with its first wrong call.
  std::size_t rightCalls() const { return isRight() || calls.empty() ? calls.size() : calls.size() - 1; }
};

struct Results {
  std::vector<CaseResult> cases;
  std::string fault;  // Set if the judge or the machine failed. That is never the student's fault.
};

// The parsers throw if the text is damaged or has a newer format.
// They accept older formats, because results are stored.
std::string toJsonText(const Job& job);
std::string toJsonText(const Results& results);
Job parseJob(const std::string& text);
Results parseResults(const std::string& text);

}  // namespace gpulab::harness
