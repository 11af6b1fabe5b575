// Parses the dates in a roster or a worksheet.
#pragma once

#include "classroom/lms/class_list.h"

namespace gpulab::classroom {

// Sets each person's time of submission and own deadline. Adds a warning if the LMS has another date for the class.
void readDates(ClassList& list, const Assignment& assignment, std::vector<std::string>& warnings);

// Returns a warning if the LMS's due date for the class differs from the assignment's `deadline`.
std::optional<std::string> otherDueDateWarning(const std::string& lms, Time due, const Assignment& assignment);

}  // namespace gpulab::classroom
