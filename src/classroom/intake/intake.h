// From one student's uploads to a folder for each lab, with an account of every file.
#pragma once

#include "classroom/intake/lab_finder.h"
#include "classroom/intake/unpack.h"

namespace gpulab::classroom {

struct Answer {
  std::string upload{};  // The student's name for the file. Empty if there is none.
  Path folder{};         // With <lab>.cu and its headers.
  bool isStarter = false;
  bool mayBeRefused = false;  // Something that could not be read may have been the answer, or a part of it.
  std::string doubt{};        // For the teacher.
};

struct FileUse {
  std::string name;
  std::string use;
};

struct Intake {
  std::vector<Answer> answers;  // In the assignment's order.
  std::vector<FileUse> files;
  std::vector<std::string> refusals;  // Sentences for the student and the teacher.
};

// What becomes of a file that answers no lab.
std::string useOfUnchosen(const Upload& upload);

// Writes `folder`/<lab>/. Archives are unpacked in `scratch`, which is removed again.
Intake takeIn(const std::vector<Upload>& uploads, const LabFinder& finder, const Assignment& assignment,
              const Path& folder, const Path& scratch, const IntakeLimits& limits = {});

}  // namespace gpulab::classroom
