// What becomes of a lab's points if it is not sure which file is the answer.
#pragma once

#include "classroom/model/answer.h"
#include "classroom/model/lab_score.h"

namespace gpulab::classroom {

// The points stand if every file that may be meant earns the same. Otherwise the lab is left to the teacher.
// `alternatives` are the scores of those of the answer's alternatives that have a folder.
LabScore allowingForOtherFiles(LabScore score, const Answer& answer, const std::vector<LabScore>& alternatives);

}  // namespace gpulab::classroom
