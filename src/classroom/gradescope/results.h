// Gradescope's results.json.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// `feedback` and the student's scores are of the labs that are done, which come first. The rest are shown as not
// graded.
std::string resultsJson(const Assignment& assignment, const Student& student, const std::vector<std::string>& feedback,
                        const std::string& filesReceived = "");

}  // namespace gpulab::classroom
