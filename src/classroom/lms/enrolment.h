// Joins the senders of a download to the roster, the gradebook and the extensions.
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

// Makes a student of each sender, in their order, and then of each who is listed and sent nothing. Either list may be
// null. What cannot be told for sure is left unjoined, with a doubt.
GradedClass enrol(const std::vector<Sender>& senders, const Assignment& assignment, const ClassList* roster,
                  const ClassList* gradebook);

}  // namespace gpulab::classroom
