// From one student's uploads to a folder for each lab, with an account of every file.
#pragma once

#include "classroom/intake/lab_finder.h"
#include "classroom/intake/unpack.h"
#include "classroom/model/answer.h"

namespace gpulab::classroom {

struct Intake {
  std::vector<Answer> answers;  // In the assignment's order.
  std::vector<FileUse> files;
  std::vector<std::string> writtenFiles;  // Their names in the folder.
  std::vector<std::string> refusals;      // Sentences for the student and the teacher.
};

// What becomes of a file that answers no lab.
std::string useOfUnchosen(const Upload& upload);

// Writes `folder`/<lab>/, and copies written work into `folder`. Archives are unpacked in `scratch`, which is removed
// again.
Intake takeIn(const std::vector<Upload>& uploads, const LabFinder& finder, const Assignment& assignment,
              const Path& folder, const Path& scratch, const IntakeLimits& limits = {});

}  // namespace gpulab::classroom
