// What a student gets back, as plain text. It has nothing of the seed, of other students, or of the teacher's doubts.
#pragma once

#include "classroom/model/student.h"
#include "classroom/scoring/score.h"

namespace gpulab::classroom {

// `evidence` is null if nothing was run. Source is quoted from the answer's own folder alone.
std::string labFeedback(const AssignedLab& assigned, const Answer& answer, const LabScore& score,
                        const Evidence* evidence);

// What goes before the labs, and after them.
std::string feedbackHeading(const Assignment& assignment, const Student& student);
std::string marksFeedback(const Assignment& assignment, const Student& student);
std::string filesFeedback(const std::vector<FileUse>& files);

}  // namespace gpulab::classroom
