// Which of a student's files answers a lab.
#pragma once

#include <string>
#include <vector>

#include "base/system/files.h"

namespace gpulab::classroom {

// Another file that the student may have meant as the answer.
struct Alternative {
  std::string upload;
  Path folder;  // Empty if there are too many to try them all.
};

struct Answer {
  std::string upload{};  // The student's name for the file. Empty if there is none.
  Path folder{};         // With <lab>.cu and its headers.
  bool isStarter = false;
  bool mayBeRefused = false;  // A refused file may have held the answer, or a part of it.
  std::string doubt{};        // Why the teacher should review the choice of file.
  std::vector<Alternative> alternatives{};
  std::string mayBeIn{};  // If no answer was found: a file that cannot be graded, but may hold one.
};

struct FileUse {
  std::string name;
  std::string use;
};

}  // namespace gpulab::classroom
