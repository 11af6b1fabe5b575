#pragma once

#include "classroom/lms/class_list.h"

namespace gpulab::classroom {

// Reads an export of an LMS, or any sheet with a column of IDs or of names. Throws Error.
ClassList loadRoster(const Path& file);

}  // namespace gpulab::classroom
