#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/finding.h"
#include "schema/launch.h"

namespace gpulab::report {

// Findings of the same kind on the same lines have the same identity.
std::string identityOf(const Finding& finding);

// What the simulator wrote to GPULAB_SIM_REPORT. The text is untrusted: the program under test can write there too.
class SimReport {
 public:
  // Reads the complete lines from `offset` on, and returns the offset for the next call. A last line without its
  // newline is left for that call. A missing file has no lines.
  std::uint64_t read(const std::filesystem::path& file, std::uint64_t offset = 0);

  // The same for text in memory. Returns the bytes consumed.
  std::size_t addLines(std::string_view text);

  // A finding of the same kind at the same lines as an earlier one adds to its count.
  void add(Finding finding);
  void addPreview(Finding finding) {
    if (reword) reword(finding);
    previews_.push_back(std::move(finding));
  }
  void add(Launch launch) { launches_.push_back(std::move(launch)); }
  void add(Operation operation) { operations_.push_back(std::move(operation)); }
  // Source that was compiled at run time, and is in no file.
  void addSource(const std::string& file, std::string text) { sources_[file] = std::move(text); }
  void merge(const SimReport& other);
  // Takes the other report's launches and operations in place of its own.
  void replaceWork(const SimReport& other) {
    std::tie(launches_, operations_) = std::tie(other.launches_, other.operations_);
  }

  const std::vector<Finding>& findings() const { return findings_; }
  // What long launches had found while they ran. They decide nothing.
  const std::vector<Finding>& previews() const { return previews_; }
  const std::vector<Launch>& launches() const { return launches_; }
  const std::vector<Operation>& operations() const { return operations_; }
  const std::map<std::string, std::string>& sources() const { return sources_; }
  std::size_t unreadableLines() const { return unreadableLines_; }

  // Returns 0 if there is no error. Otherwise the first error decides, because it may have caused the others: 2 if the
  // simulator lacks a feature, and 1 for a bug in the program.
  int exitStatus() const;

  // Over all launches. `name` is one of counterNames(); nothing when no launch measured it.
  std::optional<double> counter(std::string_view name) const;
  std::optional<Location> lineToBlame(std::string_view name) const;
  // The sum of the estimated times of the launches.
  double kernelMilliseconds() const;

  std::function<void(Finding&)> reword;  // If set, it is applied to each finding that is added.

 private:
  std::vector<Finding> findings_;
  std::vector<Finding> previews_;
  std::map<std::string, std::size_t> findingIndex_;
  std::vector<Launch> launches_;
  std::vector<Operation> operations_;
  std::map<std::string, std::string> sources_;
  std::size_t unreadableLines_ = 0;
};

}  // namespace gpulab::report
