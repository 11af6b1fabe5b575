// Computes the points for one file from the results of its runs. docs/grading.md gives the rules.
#pragma once

#include <optional>

#include "classroom/model/answer.h"
#include "classroom/model/assignment.h"
#include "classroom/model/lab_score.h"
#include "classroom/running/task.h"

namespace gpulab::classroom {

struct Evidence {
  TaskResult simulated{};
  std::optional<TaskResult> unchecked{};  // A second run without the checks, if a finding stopped a case early.
  std::optional<TaskResult> onGpu{};
  std::optional<TaskResult> estimated{};  // Its benchmarks in the simulator, if the points for speed come from there.

  const std::optional<TaskResult>& timed() const { return estimated ? estimated : onGpu; }
  // The simulator's run that tells whether the results are right.
  const course::Outcome& results() const { return (unchecked ? *unchecked : simulated).outcome; }
};

// What a lab's files are scored against.
struct Rubric {
  const Assignment& assignment;
  const AssignedLab& assigned;
  std::vector<course::Limit> guards{};   // The course-wide limits, which check that the kernels did the work.
  std::vector<course::Limit> lessons{};  // The lab's own limits.
  bool hasLesson = false;                // The lab has limits of its own, in lab.toml or in its test.
  bool hasSpeed = false;
  Evidence starter{}, solution{};
};

// Fills in everything except the results of the starter and the solution.
Rubric rubricFor(const Assignment& assignment, const AssignedLab& assigned);

// Returns the parts of the score, each with its maximum points.
std::vector<ScorePart> possibleParts(const Rubric& rubric);

LabScore scoreLab(const Rubric& rubric, const Evidence& evidence);

// For an answer that need not be run: there is none, it was refused, or it is the starter.
std::optional<LabScore> scoreWithoutRunning(const Answer& answer, const std::string& lab);

}  // namespace gpulab::classroom
