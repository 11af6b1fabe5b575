#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// The teacher's page: who needs a look, the spread of scores, each lab's commonest faults, and everyone's points.
std::string overviewPage(const Assignment& assignment, const GradedClass& graded);

}  // namespace gpulab::classroom
