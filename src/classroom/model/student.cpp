#include "classroom/model/student.h"

#include <algorithm>

#include "base/language/language.h"

namespace gpulab::classroom {

bool Marks::givePoints() const {
  return total || adjustment || !labs.empty() ||
         std::ranges::any_of(questions, [](const QuestionMark& question) { return question.points.has_value(); });
}

std::optional<double> Student::total() const {
  if (!marks.faults.empty()) return std::nullopt;
  if (marks.total) return marks.total;
  if (!ownerDoubt.empty() || !lateness.penaltyPercent) return std::nullopt;
  double sum = 0;
  for (const LabScore& score : scores) {
    if (!score.points) return std::nullopt;
    sum += *score.points;
  }
  for (const QuestionMark& question : marks.questions) {
    if (!question.points && handedIn) return std::nullopt;
    sum += question.points.value_or(0);
  }
  return std::max(0.0, sum * (100 - *lateness.penaltyPercent) / 100 + marks.adjustment.value_or(0));
}

void Student::takeMarks(Marks typed, const LatePolicy& policy) {
  marks = std::move(typed);
  if (marks.daysLate) lateness = lateBy(*marks.daysLate, policy);
  for (auto [lab, points] : marks.labs) {
    LabScore& score = scores.at(lab);
    score.points = points;
    score.parts.clear();
    score.reason = tr("Your teacher gave these points.");
  }
}

}  // namespace gpulab::classroom
