// Gradescope's results.json.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// `feedback` and the student's scores cover only the labs that are finished so far.
// The remaining labs are shown as not graded.
std::string resultsJson(const Assignment& assignment, const Student& student, const std::vector<std::string>& feedback,
                        const std::string& filesReceived = "");

}  // namespace gpulab::classroom
