// Works out each student's deadline, time of submission and late penalty.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// The members of a group have one time, and the latest of their deadlines.
void settleLateness(const Assignment& assignment, GradedClass& graded);

}  // namespace gpulab::classroom
