// Grades one submission on Gradescope, by the rules of `gpulab grade`. `root` is /autograder there.
#pragma once

#include "classroom/model/assignment.h"
#include "classroom/running/task_runner.h"

namespace gpulab::classroom {

// Runs each lab's starter and solution in advance and caches the results. Throws Error unless the solutions earn full
// points. Both functions return messages for the teacher.
std::vector<std::string> prepareAutograder(const Assignment& assignment, const Path& root, RunnerOptions options);

// Replaces results/results.json after each lab.
std::vector<std::string> autograde(const Assignment& assignment, const Path& root, RunnerOptions options);

}  // namespace gpulab::classroom
