// The students that a roster or a gradebook names, and which of them sent a submission.
#pragma once

#include <string>
#include <vector>

#include "classroom/model/person.h"

namespace gpulab::classroom {

using Indices = std::vector<size_t>;

struct ClassList {
  const Lms* lms = nullptr;
  std::vector<Person> people{};
  // The group column may be a guess, so a group counts only if a submission has that group's name.
  bool groupsNeedProof = false;

  // These return the indices in `people` of the best matches. Only a single match identifies a student.
  Indices findById(const std::string& id) const;
  Indices findByName(const std::string& name) const;
  Indices find(const std::string& idOrName) const;
  Indices find(const Sender& sender) const;
};

// Ignores leading zeros, which spreadsheets drop, and the domain of an email address.
bool isSameId(const std::string& first, const std::string& second);

// Compares the titles of groups or assignments. "Week 3" equals "week3", but "Week 1.1" differs from "Week 11".
bool isSameTitle(const std::string& first, const std::string& second);

}  // namespace gpulab::classroom
