// Decides a lab's points when it is unclear which file is the answer.
#pragma once

#include "classroom/model/answer.h"
#include "classroom/model/lab_score.h"

namespace gpulab::classroom {

// Keeps the points if all candidate files earn the same. Otherwise it leaves the lab for the teacher to grade.
// `alternatives` has a score for each of the answer's alternatives that has a folder.
LabScore allowingForOtherFiles(LabScore score, const Answer& answer, const std::vector<LabScore>& alternatives);

}  // namespace gpulab::classroom
