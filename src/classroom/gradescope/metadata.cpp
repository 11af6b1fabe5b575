#include "classroom/gradescope/metadata.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/language/language.h"
#include "classroom/intake/enrolment.h"
#include "classroom/lms/list_dates.h"
#include "classroom/lms/roster.h"

namespace gpulab::classroom {
namespace {

// Students choose their own account names. So an extension that is given by name applies only if the roster links that
// name to the email address.
std::optional<TimeRange> extensionOf(const std::string& address, const Assignment& assignment) {
  ClassList list = assignment.roster.empty() ? ClassList() : loadRoster(assignment.roster);
  for (Person& person : list.people) person.due = person.extension = "";  // These dates come from another LMS.
  return enrol({{.name = address}}, assignment, &list, nullptr).students.front().handIn.ownDeadline;
}

// The file has the class's dates under "assignment". Each user has an "assignment" key too, with personal dates.
std::optional<Time> dueDateIn(const nlohmann::json& holder) {
  const nlohmann::json::json_pointer place("/assignment/due_date");
  if (!holder.contains(place) || holder.at(place).is_null()) return std::nullopt;
  return parseTime(holder.at(place), {}).time;
}

void readMetadata(const nlohmann::json& metadata, const Assignment& assignment, Student& student) {
  std::optional<Time> classDue = dueDateIn(metadata), usual = assignment.deadline ? assignment.deadline : classDue;
  std::optional<TimeRange>& latest = student.handIn.ownDeadline;
  for (const nlohmann::json& user : metadata.at("users")) {  // The list is empty when a teacher tests the autograder.
    std::optional<TimeRange> own = extensionOf(user.at("email"), assignment);
    if (std::optional<Time> due = dueDateIn(user); due && due != (classDue ? classDue : usual))
      own = laterOf(own, TimeRange::exactly(*due));
    if (!own && usual) own = TimeRange::exactly(*usual);
    latest = laterOf(latest, own);
  }
  if (!latest && usual) latest = TimeRange::exactly(*usual);
  if (latest && latest->isExact() && latest->latest == assignment.deadline) latest.reset();
  student.handIn.time = possibleTimes(metadata.at("created_at"), {}, TimeOf::submission);
  if (auto warning = classDue ? otherDueDateWarning("Gradescope", *classDue, assignment) : std::nullopt)
    student.doubts.push_back(*warning);
}

}  // namespace

Student studentFromMetadata(const Assignment& assignment, const Path& file) {
  Student student{.label = tr("Your score")};
  try {
    readMetadata(nlohmann::json::parse(readFile(file)), assignment, student);
  } catch (const std::exception& error) {
    student.handIn = {TimeRange::anyTime(tr("Gradescope's data cannot be read: {}", error.what()))};
  }
  student.lateness = latenessOf(assignment, student.handIn);
  if (!student.lateness.doubt.empty()) student.doubts.push_back(student.lateness.doubt);
  return student;
}

}  // namespace gpulab::classroom
