// Measures how close a file comes to the lab's limits, which define the optimisation that the lab teaches (its lesson).
// A figure is the measured value that a limit bounds. docs/grading.md gives the rules.
#pragma once

#include "course/catalogue/limits.h"

namespace gpulab::classroom {

using Cases = std::vector<harness::CaseResult>;

struct LessonProgress {
  double share = 0;
  // The starter is correct but breaks a limit, so progress is measured from its figure.
  bool startsFromStarter = false;
};

// The answer, the starter and the solution must have run on the same inputs. `limits` come from lab.toml. The limits
// that test.cpp checks are already recorded in the calls.
LessonProgress lessonProgress(const std::vector<course::Limit>& limits, const Cases& answer, const Cases& starter,
                              const Cases& solution);

}  // namespace gpulab::classroom
