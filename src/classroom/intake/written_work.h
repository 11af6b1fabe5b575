// Copies what a student wrote beside the code, such as answers.md, to where the teacher can read it.
#pragma once

#include <map>

#include "classroom/intake/upload.h"

namespace gpulab::classroom {

// Returns the name in `folder` of each upload that was copied. The files of the handout are left out.
std::map<const Upload*, std::string> copyWrittenWork(const std::vector<Upload>& uploads,
                                                     const std::vector<std::string>& labNames, const Path& folder);

}  // namespace gpulab::classroom
