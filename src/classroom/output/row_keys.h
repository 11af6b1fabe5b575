// The `key` column of marks.csv, which ties a row to its student from one run to the next. A spreadsheet changes IDs
// and names, and a download spells a name in its own way, so a key is ASCII text such as "canvas:101 id:00123".
#pragma once

#include "classroom/model/student.h"

namespace gpulab::classroom {

std::string keyOf(const Student& student);
std::string keyOfGroup(const std::string& name);

// Returns the index in `keys` of the key that has the same owner as `key`.
std::optional<size_t> findKey(const std::string& key, const std::vector<std::string>& keys);

}  // namespace gpulab::classroom
