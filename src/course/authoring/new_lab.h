#pragma once

#include "course/catalogue/catalogue.h"

namespace gpulab::course {

// Copies a lab to a new or empty folder, whose name becomes the copy's.
void copyAsNewLab(const Lab& original, const Path& folder);

// The smallest lab that `verify` accepts.
Lab templateLab();

}  // namespace gpulab::course
