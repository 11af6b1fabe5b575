// Writes findings, launches and jobs to the report, a line of JSON each, as they happen.
#pragma once

#include <set>

#include "machine/device.h"
#include "machine/work.h"
#include "runtime/host_lines.h"

namespace gpulab::sim {

class Reporter {
 public:
  // Without a path, findings go to standard error in one line each, as a compiler's do.
  Reporter(const Device& device, const char* path);

  void report(const Finding& finding);
  // Those of one launch. Findings of one kind on the same lines become one.
  void report(const std::vector<Finding>& findings);
  void reportLaunch(const Launch& launch, const LaunchResult& result, int stream);
  void reportJob(const Job& job);
  // Source that is in no file, for the report's reader to quote.
  void reportSource(const std::string& name, const std::string& text) const;
  void setTimeline(bool isOn) { hasTimeline = isOn; }

  std::optional<SourceLine> lineOf(const Place& place);
  // What the process should exit with because of its findings, or 0. With a report, that is up to its reader.
  [[nodiscard]] int exitStatus() const { return file < 0 ? status : 0; }

 private:
  using Identity = std::pair<FindingKind, std::set<std::pair<std::string, std::uint32_t>>>;

  Identity identityOf(const Finding& finding);
  std::string nameOf(const Place& place);
  void print(const Finding& finding);
  void append(const std::string& line) const;

  const Device& device;
  HostLines hostLines;
  int file = -1;
  int status = 0;
  bool hasTimeline = false;
  std::set<Identity> printed;
};

}  // namespace gpulab::sim
