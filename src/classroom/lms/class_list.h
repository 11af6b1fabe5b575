// The students that a roster or a gradebook names, and which of them sent a submission.
#pragma once

#include <string>
#include <vector>

#include "classroom/lms/sender.h"

namespace gpulab::classroom {

struct Person {
  std::string name{};
  std::vector<std::string> ids{};  // The one to show first; then logins and addresses.
  std::string lmsId{};
  std::string submitted{};  // The time, as the file has it.
  size_t row = 0;
};

struct ClassList {
  Lms lms = Lms::none;
  std::vector<Person> people{};

  // Those who fit best, by their places in `people`. Unless there is just one, nobody is known.
  std::vector<size_t> find(const std::string& idOrName) const;
  std::vector<size_t> find(const Sender& sender) const;
};

}  // namespace gpulab::classroom
