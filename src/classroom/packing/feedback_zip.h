// The zip that gives a whole class its feedback in one upload to the LMS.
#pragma once

#include "classroom/model/student.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {

class FeedbackZip {
 public:
  // Returns false, and adds nothing, if the student has no total yet or the LMS cannot take the feedback.
  bool add(const Student& student, const std::string& feedback);

  const Lms* lms() const { return lms_; }  // Null while the zip is empty.
  std::string bytes() const { return zipBytes(files_); }

 private:
  const Lms* lms_ = nullptr;
  ZipFiles files_;
};

}  // namespace gpulab::classroom
