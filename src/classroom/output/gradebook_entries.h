#pragma once

#include "classroom/lms/gradebook.h"

namespace gpulab::classroom {

// Enters the total of each student who has one, and tells in `graded` what the teacher should know of that.
void enterGrades(Gradebook& gradebook, const Assignment& assignment, GradedClass& graded);

}  // namespace gpulab::classroom
