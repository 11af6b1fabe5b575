#include "classroom/intake/deadlines.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

using Members = std::vector<Student*>;

// Merges the extensions in the assignment file with the deadlines from the LMS. The later date counts.
void grantExtensions(const Assignment& assignment, GradedClass& graded) {
  ClassList everyone;
  for (const Student& student : graded.students) {
    Person& person = everyone.people.emplace_back(student.person);
    if (student.sharesWork) continue;
    if (person.name.empty()) person.name = student.sender.name;
    person.ids.push_back(student.sender.name);
  }
  for (const Extension& extension : assignment.extensions) {
    Indices places;
    for (size_t i = 0; i < everyone.people.size(); ++i) {
      if (isSameTitle(everyone.people[i].group, extension.student)) places.push_back(i);
    }
    TimeRange until = TimeRange::exactly(extension.deadline);
    bool isForGroup = !places.empty() && everyone.findById(extension.student).size() != 1;
    if (!isForGroup) places = everyone.find(extension.student);
    if (!isForGroup && places.size() != 1) {
      until.earliest = assignment.deadline.value();
      until.doubt = tr("the extension for `{}` fits {} students; use the ID that grades.csv has", extension.student,
                       places.size());
      graded.warnings.push_back(until.doubt);
    }
    for (size_t place : places) {
      std::optional<TimeRange>& deadline = graded.students[place].person.handIn.ownDeadline;
      deadline = laterOf(deadline, until);
    }
  }
}

// Each member's row may have a submission time. If the times differ, the group's time is the range between them.
HandIn handInOf(const Members& members, const Assignment& assignment) {
  HandIn handIn{.mark = members[0]->sender.lateMark};
  bool anyHasClassDeadline = false;
  for (const Student* member : members) {
    const HandIn& own = member->person.handIn;
    handIn.ownDeadline = laterOf(handIn.ownDeadline, own.ownDeadline);
    anyHasClassDeadline = anyHasClassDeadline || !own.ownDeadline;
    if (handIn.mark == LateMark::none) handIn.mark = own.mark;
    if (handIn.draftStatus.empty()) handIn.draftStatus = own.draftStatus;
    if (!own.time) continue;
    TimeRange& time = handIn.time ? *handIn.time : handIn.time.emplace(*own.time);
    time = {std::min(time.earliest, own.time->earliest), std::max(time.latest, own.time->latest), time.doubt};
    if (!time.isExact() && time.doubt.empty()) time.doubt = tr("the group's members have different times");
  }
  if (handIn.ownDeadline && anyHasClassDeadline && assignment.deadline) {
    handIn.ownDeadline = laterOf(handIn.ownDeadline, TimeRange::exactly(*assignment.deadline));
  }
  return handIn;
}

// The LMS may have another due date than the assignment file, or show its times in another zone.
std::optional<std::string> disagreementWithLms(const Student& student, const Assignment& assignment) {
  const HandIn& handIn = student.handIn;
  if (!handIn.time || !assignment.deadline || !assignment.late.costsPoints()) return std::nullopt;
  if (student.sender.lateMark == LateMark::onTime && student.lateness.days > 0) {
    return tr("late by its time, although the LMS does not mark it late; check for an extension there");
  }
  bool isWellInTime = handIn.time->latest + std::chrono::minutes(1) <= *assignment.deadline;
  if (handIn.mark == LateMark::late && !handIn.ownDeadline && isWellInTime) {
    return tr("on time by `deadline`, although the LMS marks it late; check `deadline` and `time_zone`");
  }
  return std::nullopt;
}

}  // namespace

void settleLateness(const Assignment& assignment, GradedClass& graded) {
  grantExtensions(assignment, graded);
  std::map<size_t, Members> bySubmission;
  bool anyHasTime = false;
  for (Student& student : graded.students) {
    if (student.handedIn) bySubmission[student.submission].push_back(&student);
    anyHasTime = anyHasTime || student.person.handIn.time || student.sender.lateMark != LateMark::none;
  }
  for (const auto& [submission, members] : bySubmission) {
    HandIn handIn = handInOf(members, assignment);
    if (anyHasTime && !handIn.time && handIn.mark == LateMark::none && assignment.late.costsPoints()) {
      handIn.time = TimeRange::anyTime(tr("this submission has no time, while others have"));
    }
    for (Student* member : members) {
      member->handIn = handIn;
      member->lateness = latenessOf(assignment, handIn);
      if (auto doubt = disagreementWithLms(*member, assignment)) member->doubts.push_back(*doubt);
    }
  }
  if (!anyHasTime && !bySubmission.empty() && assignment.late.costsPoints()) {
    graded.warnings.push_back(
        tr("submissions with no time, which count as on time: {}. For the late policy, give a `deadline`, and Moodle's "
           "worksheet or a roster with a `submitted` column",
           bySubmission.size()));
  }
}

}  // namespace gpulab::classroom
