// The simulator and the timer run in the student's own process, so code there can falsify what they report. Nothing
// here proves that: it tells the teacher which files to read.
#pragma once

#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"
#include "course/check/outcome.h"

namespace gpulab::classroom {

// `symbols` is what `nm --portability --extern-only` says of the student's object.
std::vector<std::string> signsOfTampering(const course::Lab& lab, const course::Outcome& outcome,
                                          const std::string& symbols);

}  // namespace gpulab::classroom
