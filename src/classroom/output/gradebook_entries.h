#pragma once

#include "classroom/lms/gradebook.h"

namespace gpulab::classroom {

// Enters each known total in the gradebook, and adds notes for the teacher to `graded`.
void enterGrades(Gradebook& gradebook, const Assignment& assignment, GradedClass& graded);

}  // namespace gpulab::classroom
