#include "classroom/packing/feedback_zip.h"

#include "classroom/lms/lms.h"

namespace gpulab::classroom {

bool FeedbackZip::add(const Student& student, const std::string& feedback) {
  const Lms* lms = student.sender.lms;
  if (lms == nullptr || (lms_ != nullptr && lms != lms_) || !student.total()) return false;
  std::optional<std::string> name = lms->feedbackName(student);
  if (!name) return false;
  lms_ = lms;
  std::string text = withMarkIfNeeded(feedback);
  files_[*name] = name->ends_with(".zip") ? zipBytes({{"feedback.txt", text}}) : text;
  return true;
}

}  // namespace gpulab::classroom
