// What the teacher has typed for one student.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gpulab::classroom {

struct QuestionMark {
  std::optional<double> points{};
  std::string comment{};
};

struct Marks {
  std::vector<QuestionMark> questions{};  // In the assignment's order.
  std::optional<double> adjustment{};     // Added after the late penalty.
  std::string comment{};

  // These override the grader's results.
  std::map<size_t, double> labs{};  // The key is the lab's index in the assignment.
  std::optional<int> daysLate{};
  std::optional<double> total{};

  std::vector<std::string> faults{};  // A sentence for each cell that cannot be used.

  bool givePoints() const;
};

}  // namespace gpulab::classroom
