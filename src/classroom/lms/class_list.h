// The students that a roster or a gradebook names, and which of them sent a submission.
#pragma once

#include <string>
#include <vector>

#include "classroom/model/person.h"

namespace gpulab::classroom {

using Places = std::vector<size_t>;

struct ClassList {
  const Lms* lms = nullptr;
  std::vector<Person> people{};
  // The column of groups may be something else, so a group counts only if a submission is named for it.
  bool groupsNeedProof = false;

  // These return the places in `people` of those who fit best. Unless there is just one, nobody is known.
  Places findById(const std::string& id) const;
  Places findByName(const std::string& name) const;
  Places find(const std::string& idOrName) const;
  Places find(const Sender& sender) const;
};

// Allows for the zeros that a spreadsheet drops, and for an address in place of a login.
bool isSameId(const std::string& first, const std::string& second);

// Of groups or assignments. "Week 3" is "week3", but "Week 1.1" is not "Week 11".
bool isSameTitle(const std::string& first, const std::string& second);

}  // namespace gpulab::classroom
