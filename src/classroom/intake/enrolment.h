// Joins the senders of a download to the roster, the gradebook, the groups and the extensions.
#pragma once

#include "classroom/lms/class_list.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

// Makes a student of each sender, or of each member of a sender's group, and then of each listed person who sent
// nothing. Either list may be null. If it is not sure whose a submission is, the submission is joined to nobody, and
// neither it nor those who may have sent it get a total.
GradedClass enrol(const std::vector<Sender>& senders, const Assignment& assignment, const ClassList* roster,
                  const ClassList* gradebook);

}  // namespace gpulab::classroom
