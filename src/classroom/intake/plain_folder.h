// Finds the owners of folders and files that a teacher has named: ann/, ann.zip and ann_transpose.cu all belong to ann.
#pragma once

#include "classroom/lms/lms.h"

namespace gpulab::classroom {

// Whether it is a program's name or an archive's.
bool isWorkName(const std::string& name);

bool isLabName(const std::string& name, const std::vector<std::string>& labNames);

// Such as transpose.cu or transpose_v2.zip.
bool isNamedOnlyForALab(const std::string& file, const std::vector<std::string>& labNames);

// A name that identifies no owner gets no claim. `folders` is the subset of `names` that are folders.
Claims plainClaims(const std::set<std::string>& names, const std::set<std::string>& folders,
                   const std::vector<std::string>& labNames);

}  // namespace gpulab::classroom
