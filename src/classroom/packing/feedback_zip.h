// The zip that gives a whole class its feedback in one upload to the LMS.
#pragma once

#include "classroom/model/student.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {

class FeedbackZip {
 public:
  // Leaves out a student whose work did not come from an LMS, or who has no total yet.
  void add(const Student& student, const std::string& feedback);

  const Lms* lms() const { return lms_; }  // Null while the zip is empty.
  std::string bytes() const { return zipBytes(files_); }

 private:
  const Lms* lms_ = nullptr;
  ZipFiles files_;
};

}  // namespace gpulab::classroom
