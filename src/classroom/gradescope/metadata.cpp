#include "classroom/gradescope/metadata.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/language/language.h"
#include "classroom/lms/enrolment.h"
#include "classroom/lms/layout.h"

namespace gpulab::classroom {
namespace {

// The name in an account proves nothing, so only a roster can lead from the address to an extension by name.
std::optional<Time> extensionOf(const std::string& address, const Assignment& assignment) {
  ClassList list = assignment.roster.empty() ? ClassList() : loadRoster(assignment.roster);
  return enrol({{.name = address}}, assignment, &list, nullptr).students.front().handIn.extension;
}

}  // namespace

Student studentFromMetadata(const Assignment& assignment, const Path& file) {
  Student student{.label = tr("Your score")};
  try {
    const nlohmann::json metadata = nlohmann::json::parse(readFile(file));
    for (const nlohmann::json& user : metadata.at("users")) {  // None when a teacher tries the autograder.
      student.handIn.extension = std::max(student.handIn.extension, extensionOf(user.at("email"), assignment));
    }
    student.handIn.time = parseTime(metadata.at("created_at"), std::nullopt, Within::start).time;
  } catch (const std::exception& error) {
    student.doubts.push_back(tr("the time of submission was not used: {}", error.what()));
  }
  student.lateness = latenessOf(assignment, student.handIn);
  return student;
}

}  // namespace gpulab::classroom
