// Gives the dates of a roster or a worksheet their meaning.
#pragma once

#include "classroom/lms/class_list.h"

namespace gpulab::classroom {

// Sets each person's time of submission and own deadline. Adds a warning if the LMS has another date for the class.
void readDates(ClassList& list, const Assignment& assignment, std::vector<std::string>& warnings);

// The warning for an LMS whose due date for the class is not the assignment's `deadline`, if it is not.
std::optional<std::string> otherDueDateWarning(const std::string& lms, Time due, const Assignment& assignment);

}  // namespace gpulab::classroom
