#pragma once

#include <string>

namespace gpulab::classroom {

enum class Lms { none, canvas, moodle };

// A student, as the names of the downloaded files describe them.
struct Sender {
  std::string name{};
  Lms lms = Lms::none;
  std::string lmsId{};  // Canvas's user, or Moodle's participant.
  bool markedLate = false;
};

}  // namespace gpulab::classroom
