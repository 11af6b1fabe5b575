// How much of a lab's lesson a file has done, from the figures that its limits bound. docs/grading.md gives the rules.
#pragma once

#include "course/catalogue/limits.h"

namespace gpulab::classroom {

using Cases = std::vector<harness::CaseResult>;

struct LessonProgress {
  double share = 0;
  bool startsFromStarter =
      false;  // The starter has right results that break a limit, so there is a figure to improve on.
};

// The three ran on the same inputs. `limits` are those of lab.toml; the test's own are in the calls.
LessonProgress lessonProgress(const std::vector<course::Limit>& limits, const Cases& answer, const Cases& starter,
                              const Cases& solution);

// The calls of a case that are known to have right results. A case ends with its first wrong one.
std::size_t rightCallsIn(const harness::CaseResult& result);

}  // namespace gpulab::classroom
