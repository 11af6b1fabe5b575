#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// The teacher's page: students to review, the distribution of scores, each lab's most common errors, and all points.
std::string overviewPage(const Assignment& assignment, const GradedClass& graded);

}  // namespace gpulab::classroom
