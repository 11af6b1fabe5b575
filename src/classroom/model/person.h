#pragma once

#include <string>
#include <vector>

#include "classroom/model/sender.h"

namespace gpulab::classroom {

// A student, as a roster or a gradebook lists them.
struct Person {
  std::string name{};
  std::vector<std::string> ids{};  // The one to show comes first, and then logins and addresses.
  const Lms* lms = nullptr;        // The system whose export lists them, if any.
  std::string lmsId{};
  std::string group{};
  size_t row = 0;

  // These three dates are the file's raw text. readDates() parses them into `handIn`.
  std::string submitted{}, due{}, extension{};
  HandIn handIn{};
};

}  // namespace gpulab::classroom
