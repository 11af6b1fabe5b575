// Writes findings, launches and jobs to the report as they happen.
#pragma once

#include <set>

#include "device/host_lines.h"
#include "device/job.h"
#include "launch/run_kernel.h"

namespace gpulab::sim {

class Reporter {
 public:
  // Without a file, findings go to standard error, as a compiler's do. A judge gets their phrases as data, and always
  // gets the timeline.
  Reporter(const Gpu& gpu, const Path& program, int file, bool isForJudge)
      : gpu(gpu), hostLines(program), file(file), isForJudge(isForJudge) {}

  void report(const Finding& finding);
  // Those of one launch. Findings of one kind on the same lines become one.
  void report(const std::vector<Finding>& findings);

  void reportLaunch(const Launch& launch, const LaunchResult& result, int stream) const;
  void reportJob(const Job& job);
  // Source that is in no file, for the report's reader to quote.
  void reportSource(const std::string& name, const std::string& text) const;

  std::optional<SourceLine> lineOf(const Place& place);

  // What the process should exit with because of its findings, or 0. With a report, that is up to its reader.
  [[nodiscard]] int exitStatus() const { return status; }

 private:
  using Identity = std::pair<FindingKind, std::set<std::pair<std::string, std::uint32_t>>>;

  Identity identityOf(const Finding& finding);
  std::string nameOf(const Place& place);
  void print(const Finding& finding);
  void append(const std::string& line) const;

  const Gpu& gpu;
  HostLines hostLines;
  int file;
  bool isForJudge;
  int status = 0;
  std::set<Identity> printed;
};

}  // namespace gpulab::sim
