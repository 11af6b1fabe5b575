// Whose the folders and files are that a teacher has named: ann/, ann.zip and ann_transpose.cu are all ann's.
#pragma once

#include "classroom/lms/lms.h"

namespace gpulab::classroom {

// Whether it is a program's name or an archive's.
bool isWorkName(const std::string& name);

bool isLabName(const std::string& name, const std::vector<std::string>& labNames);

// Such as transpose.cu or transpose_v2.zip.
bool isNamedOnlyForALab(const std::string& file, const std::vector<std::string>& labNames);

// A name that tells no owner gets no claim. `folders` are those of `names` that are folders.
Claims plainClaims(const std::set<std::string>& names, const std::set<std::string>& folders,
                   const std::vector<std::string>& labNames);

}  // namespace gpulab::classroom
