#include "classroom/lms/list_dates.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

bool isSameMinute(Time first, Time second) {
  return std::chrono::floor<std::chrono::minutes>(first) == std::chrono::floor<std::chrono::minutes>(second);
}

// A worksheet does not say which of its due dates is the class's. It is the commonest, and several are returned if they
// are equally common. But many students may share a later override, so then the date that equals `deadline` wins.
std::vector<std::string> classDueDates(const ClassList& list, const Assignment& assignment,
                                       const DateContext& context) {
  std::map<std::string, size_t> counts;
  size_t most = 0;
  for (const Person& person : list.people) {
    if (!person.due.empty()) most = std::max(most, ++counts[person.due]);
  }
  std::vector<std::string> commonest;
  std::string atDeadline;
  bool commonestIsEarlier = false;
  for (const auto& [text, count] : counts) {
    if (count == most) commonest.push_back(text);
    TimeRange due = possibleTimes(text, context, TimeOf::deadline);
    if (!assignment.deadline || !due.isExact()) continue;
    if (isSameMinute(due.latest, *assignment.deadline)) {
      atDeadline = text;
    } else if (count == most && due.latest < *assignment.deadline) {
      commonestIsEarlier = true;
    }
  }
  if (atDeadline.empty() || (commonestIsEarlier && counts[atDeadline] < most)) return commonest;
  return {atDeadline};
}

std::optional<TimeRange> ownDeadlineOf(const Person& person, const std::vector<std::string>& classDates,
                                       const Assignment& assignment, const DateContext& context) {
  const std::string& text = person.extension.empty() ? person.due : person.extension;
  if (text.empty()) return std::nullopt;
  TimeRange own = possibleTimes(text, context, TimeOf::deadline);
  if (!assignment.deadline) return own;
  if (!person.extension.empty()) {
    // An extension that cannot be read is still no earlier than the deadline.
    if (!own.isExact()) own.earliest = std::clamp(*assignment.deadline, own.earliest, own.latest);
    return own;
  }
  if (std::ranges::count(classDates, text) == 0) return own;
  if (classDates.size() == 1) return std::nullopt;
  return TimeRange{std::min(own.earliest, *assignment.deadline), std::max(own.latest, *assignment.deadline),
                   tr("the due date `{}` may be the class's or this student's own", text)};
}

}  // namespace

void readDates(ClassList& list, const Assignment& assignment, std::vector<std::string>& warnings) {
  std::vector<std::string> dates;
  for (Person& person : list.people) {
    // A list may have "no" or "-" in place of a time.
    if (person.submitted.find_first_of("0123456789") == std::string::npos) person.submitted.clear();
    dates.insert(dates.end(), {person.submitted, person.due, person.extension});
  }
  DateContext context{assignment.timeZone, orderOfDates(dates, assignment.dateOrder), assignment.deadline};
  std::vector<std::string> classDates = classDueDates(list, assignment, context);
  for (Person& person : list.people) {
    if (!person.submitted.empty()) person.handIn.time = possibleTimes(person.submitted, context, TimeOf::submission);
    person.handIn.ownDeadline = ownDeadlineOf(person, classDates, assignment, context);
  }
  for (const std::string& text : classDates) {
    TimeRange due = possibleTimes(text, context, TimeOf::deadline);
    if (!due.isExact()) continue;
    if (auto warning = otherDueDateWarning(list.lms->name, due.latest, assignment)) warnings.push_back(*warning);
  }
}

std::optional<std::string> otherDueDateWarning(const std::string& lms, Time due, const Assignment& assignment) {
  if (!assignment.deadline || isSameMinute(due, *assignment.deadline)) return std::nullopt;
  return tr("{} has the due date {} for the class, but the assignment's `deadline` counts, which is {}", lms,
            assignment.timeZone.show(due), assignment.timeZone.show(*assignment.deadline));
}

}  // namespace gpulab::classroom
