#include "classroom/packing/feedback_zip.h"

#include "classroom/lms/lms.h"

namespace gpulab::classroom {

void FeedbackZip::add(const Student& student, const std::string& feedback) {
  const Lms* lms = student.sender.lms;
  if (lms == nullptr || (lms_ != nullptr && lms != lms_) || !student.total()) return;
  std::optional<std::string> name = lms->feedbackName(student);
  if (!name) return;
  lms_ = lms;
  std::string text = withMarkIfNeeded(feedback);
  files_[*name] = name->ends_with(".zip") ? zipBytes({{"feedback.txt", text}}) : text;
}

}  // namespace gpulab::classroom
