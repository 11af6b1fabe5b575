// Gives a group's submission to each of its members.
#pragma once

#include "classroom/lms/class_list.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

// Marks as shared each submission that is named for one of the list's groups. If the list's groups need proof, removes
// those that no submission is named for.
void findGroupSubmissions(std::vector<Student>& students, ClassList& list);

// A group's work is the submission with its name, or else the only one that a member sent. The members who sent nothing
// of their own take its place among the students.
void shareGroupWork(std::vector<Student>& students);

}  // namespace gpulab::classroom
