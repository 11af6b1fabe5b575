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
  std::optional<double> points{};  // Nothing if it is left for a human.
  std::vector<ScorePart> parts{};
  std::string reason{};               // For the student: why there are no points, where the parts do not say.
  std::vector<std::string> doubts{};  // For the teacher.
  std::vector<std::string> faults{};  // The kinds of finding and verdict that it got.
  bool isOurFault = false;            // Grading again may settle it.
};

}  // namespace gpulab::classroom
