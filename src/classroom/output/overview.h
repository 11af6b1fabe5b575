#pragma once

#include "classroom/student.h"

namespace gpulab::classroom {

// The teacher's page: who needs a look, the spread of scores, each lab's commonest faults, and everyone's points.
std::string overviewPage(const Assignment& assignment, const GradedClass& graded);

}  // namespace gpulab::classroom
