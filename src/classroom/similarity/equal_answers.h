// Finds students whose answers to a lab are the same, apart from layout and names. It never changes a grade.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// Flags each such student. `labIndex` is the lab's index in the assignment. It reads the answers from their folders one
// at a time, and keeps only their hashes.
void flagEqualAnswers(const course::Lab& lab, size_t labIndex, std::vector<Student>& students);

}  // namespace gpulab::classroom
