#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpulab::classroom {

struct ScorePart {
  const char* name;  // For translated().
  double earned;
  double possible;
};

struct LabScore {
  std::optional<double> points{};  // Empty if the teacher must grade the lab.
  std::vector<ScorePart> parts{};
  std::string reason{};               // For the student: why there are no points, where the parts do not say.
  std::vector<std::string> doubts{};  // Reasons for the teacher to review the lab.
  std::vector<std::string> faults{};  // The kinds of finding and verdict that it got.
  bool isOurFault = false;            // The grader failed, so grading again may help.
};

}  // namespace gpulab::classroom
