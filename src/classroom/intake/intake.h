// Sorts one student's uploads into a folder for each lab, and records how each file was used.
#pragma once

#include "classroom/intake/lab_finder.h"
#include "classroom/intake/unpack.h"
#include "classroom/model/answer.h"

namespace gpulab::classroom {

struct Intake {
  std::vector<Answer> answers;  // In the assignment's order.
  std::vector<FileUse> files;
  std::vector<std::string> writtenFiles;  // Their names in the folder.
  std::vector<std::string> refusals;      // Messages about refused files, for the student and the teacher.
};

// Describes why a file that is no lab's answer was not used.
std::string useOfUnchosen(const Upload& upload);

// Writes `folder`/<lab>/, and copies written work into `folder`. Archives are unpacked in `scratch`, which is removed
// again.
Intake takeIn(const std::vector<Upload>& uploads, const LabFinder& finder, const Assignment& assignment,
              const Path& folder, const Path& scratch, const IntakeLimits& limits = {});

}  // namespace gpulab::classroom
