#include "classroom/intake/enrolment.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/language/language.h"
#include "base/text/suggestion.h"
#include "base/text/words.h"
#include "classroom/intake/deadlines.h"
#include "classroom/intake/groups.h"
#include "classroom/intake/upload.h"
#include "classroom/lms/list_dates.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

// An LMS's internal user ID could equal another student's ID, so the caller tries the internal IDs last.
Indices placesById(const Person& person, const ClassList& list, bool withLmsNumbers) {
  for (const std::string& id : person.ids) {
    Indices places = list.findById(id);
    if (places.size() != 1) continue;
    if (withLmsNumbers || (id != person.lmsId && !isSameId(list.people[places[0]].lmsId, id))) return places;
  }
  return {};
}

Indices placesOf(const Student& student, const ClassList& list) {
  const Person& person = student.person;
  if (list.lms != nullptr && student.sender.lms == list.lms) return list.find(student.sender);
  if (list.lms != nullptr && person.lms == list.lms) return list.find(Sender{person.name, person.lms, person.lmsId});
  if (Indices byId = placesById(person, list, false); !byId.empty()) return byId;
  Indices places = student.handedIn ? list.find(student.sender) : Indices();
  if (places.empty()) places = list.findByName(person.name);
  if (places.size() == 1) return places;
  Indices byNumber = placesById(person, list, true);
  return !byNumber.empty() && (places.empty() || std::ranges::count(places, byNumber[0]) > 0) ? byNumber : places;
}

// For names, IDs and times, the teacher's roster takes priority over an LMS export. For groups, the LMS does.
void learnFrom(const Person& listed, bool isRoster, Person& person) {
  if (person.name.empty() || (isRoster && !listed.name.empty())) person.name = listed.name;
  person.ids.insert(isRoster ? person.ids.begin() : person.ids.end(), listed.ids.begin(), listed.ids.end());
  if (listed.handIn.time && (isRoster || !person.handIn.time)) {
    person.submitted = listed.submitted;
    person.handIn.time = listed.handIn.time;
  }
  if (person.group.empty() || (listed.lms != nullptr && !listed.group.empty())) person.group = listed.group;
  if (listed.lms == nullptr) return;
  person.lms = listed.lms;
  person.lmsId = listed.lmsId;
  person.handIn = {person.handIn.time, listed.handIn.mark, listed.handIn.ownDeadline, listed.handIn.draftStatus};
}

std::string idsOf(const Indices& places, const ClassList& list) {
  std::string ids;
  for (size_t place : places) {
    const Person& person = list.people[place];
    ids += (ids.empty() ? "" : ", ") + (person.ids.empty() ? person.name : person.ids[0]);
  }
  return ids;
}

// Matches the students found so far to one class list, and adds the listed people who are still missing.
class ListJoin {
 public:
  ListJoin(std::vector<Student>& students, const ClassList& list, bool isRoster)
      : students_(students),
        list_(list),
        isRoster_(isRoster),
        name_(isRoster ? tr("the roster") : tr("the gradebook")) {}

  void join() {
    for (size_t i = 0; i < students_.size(); ++i) {
      if (!students_[i].sharesWork) claimPlace(i);
    }
    for (const std::string& name : strangers_) doubtClosestAbsentee(name);
    for (size_t place = 0; place < list_.people.size(); ++place) fillPlace(place);
  }

 private:
  void claimPlace(size_t index) {
    Student& student = students_[index];
    Indices places = placesOf(student, list_);
    if (places.size() == 1) (student.handedIn ? senders_ : absentees_)[places[0]].push_back(index);
    if (!student.handedIn) return;
    if (places.empty()) student.doubts.push_back(tr("not found in {}", name_));
    if (places.empty() && student.person.ids.empty() && (list_.lms == nullptr || student.sender.lms != list_.lms))
      strangers_.push_back(student.sender.name);
    if (places.size() < 2) return;
    std::string doubt = tr("{} students in {} fit this name ({}); put the ID in the folder's name", places.size(),
                           name_, idsOf(places, list_));
    // The name is ambiguous, but an LMS user ID or the other class list may still identify the owner.
    if (student.sender.lms != nullptr || !student.person.ids.empty()) {
      student.doubts.push_back(doubt);
    } else {
      student.ownerDoubt = doubt;
    }
    for (size_t place : places) perhapsSent_[place] = student.sender.name;
  }

  // A folder name that matches nobody may be a misspelling of a listed student's name.
  void doubtClosestAbsentee(const std::string& stranger) {
    std::vector<std::string> names;
    for (size_t place = 0; place < list_.people.size(); ++place) {
      if (senders_.contains(place)) continue;
      names.push_back(list_.people[place].name);
      std::ranges::copy(list_.people[place].ids, std::back_inserter(names));
    }
    std::optional<std::string> closest = closestName(stranger, names);
    for (size_t place : closest ? list_.find(*closest) : Indices()) perhapsSent_[place] = stranger;
  }

  void fillPlace(size_t place) {
    const Person& listed = list_.people[place];
    const Indices& senders = senders_[place];
    if (senders.size() == 1) {
      students_[senders[0]].sender.doubt.clear();
      return link(students_[senders[0]], place);
    }
    std::string name = listed.name.empty() ? listed.ids.at(0) : listed.name;
    for (size_t index : senders) {
      students_[index].ownerDoubt =
          tr("{} submissions fit one student in {}, {}; keep only the one that counts", senders.size(), name_, name);
      perhapsSent_[place] = students_[index].sender.name;
    }
    const Indices& absentees = absentees_[place];
    Student& absent = absentees.size() == 1 ? students_[absentees[0]]
                                            : students_.emplace_back(Student{.sender = {name}, .handedIn = false});
    link(absent, place);
    if (perhapsSent_.contains(place)) absent.ownerDoubt = tr("may have sent the submission `{}`", perhapsSent_[place]);
  }

  void link(Student& student, size_t place) const {
    learnFrom(list_.people[place], isRoster_, student.person);
    if (!isRoster_) student.placeInGradebook = place;
  }

  std::vector<Student>& students_;
  const ClassList& list_;
  bool isRoster_;
  std::string name_;
  std::map<size_t, Indices> senders_, absentees_;  // For each index in the list, the students who match it.
  std::map<size_t, std::string> perhapsSent_;
  std::vector<std::string> strangers_;
};

// "Ann", "ann" and "ann (1)" may be one student or several. If no class list decides it, flag them for the teacher.
void doubtLookAlikes(std::vector<Student>& students) {
  static const std::regex repeatNumber(R"(\(\d\d?\)$)");
  std::map<std::string, std::vector<Student*>> alike;
  for (Student& student : students) {
    if (!student.handedIn || student.sender.lms != nullptr || student.sharesWork) continue;
    alike[stripped(lowerCase(std::regex_replace(student.sender.name, repeatNumber, "")))].push_back(&student);
  }
  for (const auto& [name, group] : alike) {
    for (size_t i = 0; group.size() > 1 && i < group.size(); ++i) {
      if (!group[i]->person.ids.empty()) continue;
      group[i]->doubts.push_back(
          tr("may be the same student as {}; if so, put the files in one folder", group[i == 0 ? 1 : 0]->label));
    }
  }
}

// Flags a student who has a submission time but no files.
// The download may cover only one section, or be older than the worksheet.
void doubtAbsence(Student& student) {
  if (student.person.submitted.empty() || !student.ownerDoubt.empty()) return;
  student.ownerDoubt =
      tr("handed in at {}, but none of their files is among the submissions", student.person.submitted);
}

std::string nameOf(const Student& student) {
  if (!student.sharesWork) return student.sender.name;
  return student.person.name.empty() ? student.person.ids.at(0) : student.person.name;
}

void giveLabels(std::vector<Student>& students) {
  std::map<std::string, int> namesakes;
  for (const Student& student : students) ++namesakes[nameOf(student)];
  std::set<std::string> slugs;
  auto newSlug = [&](const std::string& name, const std::string& id) {
    std::string plain = asFileName(name) + (id.empty() ? "" : '_' + asFileName(id)), slug = plain;
    for (int n = 2; !slugs.insert(lowerCase(slug)).second; ++n) slug = fmt::format("{}-{}", plain, n);
    return slug;
  };
  std::map<size_t, std::string> groupSlugs;
  for (Student& student : students) {
    std::string name = nameOf(student), number = student.sharesWork ? student.person.lmsId : student.sender.lmsId;
    if (!number.empty()) student.person.ids.push_back(number);
    std::string id = number.empty() && !student.person.ids.empty() ? student.person.ids[0] : number;
    student.label = namesakes[name] > 1 && !id.empty() ? fmt::format("{} ({})", name, id) : name;
    student.slug = student.workSlug = newSlug(name, number);
    if (!student.sharesWork) continue;
    if (!groupSlugs.contains(student.submission)) groupSlugs[student.submission] = newSlug(student.person.group, "");
    student.workSlug = groupSlugs[student.submission];
  }
}

}  // namespace

GradedClass enrol(const std::vector<Sender>& senders, const Assignment& assignment, const ClassList* roster,
                  const ClassList* gradebook) {
  GradedClass graded;
  std::vector<Student>& students = graded.students;
  for (const Sender& sender : senders) students.push_back({.sender = sender, .submission = students.size()});

  struct Given {
    ClassList list;
    bool isRoster;
  };
  std::vector<Given> lists;
  if (roster != nullptr) lists.push_back({*roster, true});
  if (gradebook != nullptr) lists.push_back({*gradebook, false});
  // Match against the export of the download's own LMS first, because it identifies the senders by user ID.
  if (lists.size() == 2 && std::ranges::count(senders, gradebook->lms, &Sender::lms) > 0) std::swap(lists[0], lists[1]);
  for (Given& given : lists) {
    readDates(given.list, assignment, graded.warnings);
    findGroupSubmissions(students, given.list);
  }
  for (const Given& given : lists) ListJoin(students, given.list, given.isRoster).join();
  for (Student& student : students) {
    if (student.ownerDoubt.empty()) student.ownerDoubt = student.sender.doubt;
  }
  shareGroupWork(students);
  giveLabels(students);
  doubtLookAlikes(students);
  for (Student& student : students) {
    if (!student.handedIn) doubtAbsence(student);
  }
  settleLateness(assignment, graded);
  return graded;
}

}  // namespace gpulab::classroom
