#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// "graded", "look", "ungraded" or "missing". These words and the headings are for scripts too, and are not translated.
std::string statusOf(const Student& student);

std::string gradesCsv(const Assignment& assignment, const std::vector<Student>& students);

}  // namespace gpulab::classroom
