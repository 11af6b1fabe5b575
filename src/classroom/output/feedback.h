// The feedback for a student, as plain text. It never reveals the seed, other students, or the flags for the teacher.
#pragma once

#include "classroom/model/student.h"
#include "classroom/scoring/score.h"

namespace gpulab::classroom {

// `evidence` is null if nothing was run. Source code is quoted only from the answer's own folder.
std::string labFeedback(const AssignedLab& assigned, const Answer& answer, const LabScore& score,
                        const Evidence* evidence);

// What goes before the labs, and after them.
std::string feedbackHeading(const Assignment& assignment, const Student& student);
std::string marksFeedback(const Assignment& assignment, const Student& student);
std::string filesFeedback(const std::vector<FileUse>& files);

}  // namespace gpulab::classroom
