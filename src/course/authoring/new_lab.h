#pragma once

#include "course/catalogue/catalogue.h"

namespace gpulab::course {

// Copies a lab to a new or empty folder, whose name becomes the copy's.
void copyAsNewLab(const Lab& original, const Path& folder);

// The smallest lab that `verify` accepts.
Lab templateLab();

// The labs that `lab` may be a copy of: the template, the course's, and a teacher's own that it was copied from.
std::vector<Lab> possibleOriginalsOf(const Lab& lab);

}  // namespace gpulab::course
