// Matches the senders in a download to the roster, the gradebook, the groups and the extensions.
#pragma once

#include "classroom/lms/class_list.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

// Creates one Student for each sender, for each member of a sender's group, and for each listed person who sent
// nothing. Either list may be null. If the owner of a submission is uncertain, it is matched to nobody. Then neither
// the submission nor its possible owners get a total.
GradedClass enrol(const std::vector<Sender>& senders, const Assignment& assignment, const ClassList* roster,
                  const ClassList* gradebook);

}  // namespace gpulab::classroom
