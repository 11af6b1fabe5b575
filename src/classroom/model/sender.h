#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classroom/model/lateness.h"

namespace gpulab::classroom {

struct Lms;

// An upload that the LMS has given a number.
struct Attachment {
  std::uint64_t number;
  std::string name;
};

// A student or a group, as the names of the downloaded files describe them.
struct Sender {
  std::string name{};
  const Lms* lms = nullptr;  // Null for a plain folder.
  std::string lmsId{};       // Canvas's user, or Moodle's participant or group.
  LateMark lateMark = LateMark::none;
  std::vector<Attachment> attachments{};
  std::string doubt{};  // Why the name may be wrong. It is cleared if a class list confirms the name.
};

}  // namespace gpulab::classroom
