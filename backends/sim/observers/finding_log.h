// The findings of one launch. A million threads with the same fault become one finding.
#pragma once

#include <map>

#include "machine/block.h"
#include "observers/finding.h"

namespace gpulab::sim {

class FindingLog {
 public:
  // Counts a fault of some lanes. If it is the first of its kind at this site, returns the finding to describe, with
  // the first lane's thread and this line filled in; otherwise null. In a parallel pass an error throws Restart.
  Finding* report(const Step& step, FindingKind kind, LaneMask faulty, Severity severity = Severity::error,
                  SiteId otherSite = noSite);

  // A lower-level form of report(). It fills in only the kind, the severity and the count, and never throws Restart.
  Finding* add(FindingKind kind, Severity severity, SiteId site, SiteId otherSite, std::uint64_t block,
               std::uint64_t count);

  // Keeps the description from the lower block, so that the result does not depend on which host thread ran it.
  void merge(FindingLog&& other);

  // In the order in which they occurred.
  [[nodiscard]] std::vector<Finding> soFar() const;
  [[nodiscard]] std::size_t count() const { return entries.size(); }
  [[nodiscard]] const Finding* latest() const { return lastAdded; }

 private:
  struct Entry {
    std::pair<std::uint64_t, std::size_t> order;
    Finding finding;
  };

  std::map<std::tuple<FindingKind, Severity, SiteId, SiteId>, Entry> entries;
  const Finding* lastAdded = nullptr;
};

// Gives the finding the kernel, block, thread and line of one lane.
void identifyThread(Finding& finding, const Step& step, int lane);

// "thread 5", "thread (5, 2)"
Phrase threadName(const Step& step, int lane);

// "5" in one dimension, "(5, 2)" in two.
std::string describeIndex(std::uint64_t index, const Index3& extent);

}  // namespace gpulab::sim
