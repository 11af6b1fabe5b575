// Gives a group's submission to each of its members.
#pragma once

#include "classroom/lms/class_list.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

// Marks a submission as shared if it has the name of a group in the list. If `list.groupsNeedProof` is set, also
// removes from the list each group that has no such submission.
void findGroupSubmissions(std::vector<Student>& students, ClassList& list);

// A group's work is the submission with the group's name, or else the only one that a member sent. In `students`, that
// submission is replaced by one entry for each member who shares it.
void shareGroupWork(std::vector<Student>& students);

}  // namespace gpulab::classroom
