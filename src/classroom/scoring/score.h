// Turns what the runs of one file showed into points. docs/grading.md gives the rules.
#pragma once

#include <optional>

#include "classroom/model/answer.h"
#include "classroom/model/assignment.h"
#include "classroom/model/lab_score.h"
#include "classroom/running/task.h"

namespace gpulab::classroom {

struct Evidence {
  TaskResult simulated{};
  std::optional<TaskResult> unchecked{};  // Again without the checks, if a finding ended a case before its result.
  std::optional<TaskResult> onGpu{};

  // The simulator's run that tells whether the results are right.
  const course::Outcome& results() const { return (unchecked ? *unchecked : simulated).outcome; }
};

// What a lab's files are scored against.
struct Rubric {
  const Assignment& assignment;
  const AssignedLab& assigned;
  std::vector<course::Limit> guards{};   // The course's limits, which say that kernels did the work.
  std::vector<course::Limit> lessons{};  // The lab's own.
  bool hasLesson = false;                // It has such limits, or its test checks some.
  bool hasSpeed = false;
  Evidence starter{}, solution{};
};

// All but the starter's and the solution's evidence.
Rubric rubricFor(const Assignment& assignment, const AssignedLab& assigned);

// What there is to earn.
std::vector<ScorePart> possibleParts(const Rubric& rubric);

LabScore scoreLab(const Rubric& rubric, const Evidence& evidence);

// For an answer that need not be run: there is none, it was refused, or it is the starter.
std::optional<LabScore> scoreWithoutRunning(const Answer& answer, const std::string& lab);

}  // namespace gpulab::classroom
