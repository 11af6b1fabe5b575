// Shows the findings of a whole program as they are made, each one once.
#pragma once

#include <set>

#include "course/check/run.h"

namespace gpulab::cli {

class FindingPrinter {
 public:
  // It also prints the compiler's messages. It must live until the program has ended.
  void attachTo(course::RunOptions& program);
  // Prints the findings that are left, and how the program ended if it failed.
  void finish(const course::Outcome& outcome);

 private:
  std::vector<report::Finding> takeUnseen(const std::vector<report::Finding>& findings, std::size_t most);
  void printNew(const report::SimReport& report);

  std::set<std::pair<report::Severity, std::string>> seen_;
};

}  // namespace gpulab::cli
