#include "classroom/lms/enrolment.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/unicode.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

using Places = std::vector<size_t>;

Places placesOf(const Student& student, const ClassList& list) {
  Places places = student.handedIn ? list.find(student.sender) : Places();
  if (student.sender.lms == list.lms && list.lms != Lms::none) return places;
  for (const std::string& id : student.person.ids) {  // The roster's, which a gradebook may share.
    if (places.size() == 1) break;
    if (Places byId = list.find(id); byId.size() == 1) places = byId;
  }
  return places.empty() && !student.person.name.empty() ? list.find(student.person.name) : places;
}

void learnFrom(const Person& listed, Person& person) {
  if (person.name.empty()) person.name = listed.name;
  if (person.submitted.empty()) person.submitted = listed.submitted;
  person.ids.insert(person.ids.end(), listed.ids.begin(), listed.ids.end());
}

std::string idsOf(const Places& places, const ClassList& list) {
  std::string ids;
  for (size_t place : places) {
    const Person& person = list.people[place];
    ids += (ids.empty() ? "" : ", ") + (person.ids.empty() ? person.name : person.ids[0]);
  }
  return ids;
}

void join(std::vector<Student>& students, const ClassList& list, bool isGradebook) {
  std::string listName = isGradebook ? tr("the gradebook") : tr("the roster");
  std::map<size_t, Places> claims;
  std::set<size_t> perhapsSent;
  for (size_t i = 0; i < students.size(); ++i) {
    Places places = placesOf(students[i], list);
    if (places.size() == 1) claims[places[0]].push_back(i);
    if (!students[i].handedIn) continue;
    perhapsSent.insert(places.begin(), places.end());
    if (places.empty()) students[i].doubts.push_back(tr("not found in {}", listName));
    if (places.size() > 1) {
      students[i].doubts.push_back(
          tr("{} students in {} fit this name; put the ID in the folder's name", places.size(), listName) + " (" +
          idsOf(places, list) + ')');
    }
  }
  auto link = [&](Student& student, size_t place) {
    learnFrom(list.people[place], student.person);
    if (isGradebook) student.placeInGradebook = place;
  };
  for (size_t place = 0; place < list.people.size(); ++place) {
    Places& claimants = claims[place];
    if (claimants.size() == 1) link(students[claimants[0]], place);
    for (size_t i = 0; claimants.size() > 1 && i < claimants.size(); ++i) {
      students[claimants[i]].doubts.push_back(
          tr("{} submissions fit one student in {}, {}", claimants.size(), listName, list.people[place].name));
    }
    if (!claimants.empty() || perhapsSent.contains(place)) continue;
    const Person& absent = list.people[place];
    link(students.emplace_back(
             Student{.sender = {absent.name.empty() ? absent.ids.at(0) : absent.name}, .handedIn = false}),
         place);
  }
}

// "Ann", "ann" and "ann (1)" may be one student or several. Where no list tells, only the teacher can.
void doubtLookAlikes(std::vector<Student>& students) {
  static const std::regex repeatNumber(R"(\(\d\d?\)$)");
  std::map<std::string, std::vector<Student*>> alike;
  for (Student& student : students) {
    if (!student.handedIn || student.sender.lms != Lms::none) continue;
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

// A download may be of one group, or older than the worksheet. A roster may also say "no" in place of a time.
void doubtAbsence(Student& student) {
  if (student.person.submitted.find_first_of("0123456789") == std::string::npos) return;
  student.doubts.push_back(
      tr("handed in at {}, but none of their files is among the submissions", student.person.submitted));
}

std::string asFileName(const std::string& label) {
  constexpr size_t mostColumns = 50;
  std::string name;
  for (unsigned char byte : clipped(label, mostColumns).substr(0, 3 * mostColumns)) {
    bool isSafe = byte >= 0x80 || std::isalnum(byte) != 0 || (byte == '-' && !name.empty());
    if (isSafe || !name.ends_with('_')) name += isSafe ? static_cast<char>(byte) : '_';
  }
  if (name.size() > 1 && name.ends_with('_')) name.pop_back();
  return name.empty() ? "_" : withValidUtf8(name);
}

void giveLabels(std::vector<Student>& students) {
  std::map<std::string, int> namesakes;
  for (const Student& student : students) ++namesakes[student.sender.name];
  std::set<std::string> slugs;
  for (Student& student : students) {
    const Sender& sender = student.sender;
    if (!sender.lmsId.empty()) student.person.ids.push_back(sender.lmsId);
    std::string id = sender.lmsId.empty() && !student.person.ids.empty() ? student.person.ids[0] : sender.lmsId;
    student.label = namesakes[sender.name] > 1 && !id.empty() ? fmt::format("{} ({})", sender.name, id) : sender.name;
    std::string slug = asFileName(sender.name) + (sender.lmsId.empty() ? "" : '_' + asFileName(sender.lmsId));
    student.slug = slug;
    for (int n = 2; !slugs.insert(lowerCase(student.slug)).second; ++n) student.slug = fmt::format("{}-{}", slug, n);
  }
}

void grantExtensions(const Assignment& assignment, GradedClass& graded) {
  ClassList everyone;
  for (const Student& student : graded.students) {
    Person& person = everyone.people.emplace_back(student.person);
    if (person.name.empty()) person.name = student.sender.name;
    person.ids.push_back(student.sender.name);
  }
  for (const Extension& extension : assignment.extensions) {
    Places places = everyone.find(extension.student);
    if (places.size() == 1) {
      graded.students[places[0]].handIn.extension = extension.deadline;
    } else {
      graded.warnings.push_back(
          tr("the extension for `{}` fits {} students, and so was not given; use the ID that grades.csv has",
             extension.student, places.size()));
    }
  }
}

void settleLateness(const Assignment& assignment, Student& student) {
  student.handIn.markedLate = student.sender.markedLate;
  try {
    if (assignment.deadline && !student.person.submitted.empty()) {
      student.handIn.time = parseTime(student.person.submitted, assignment.timeZone, Within::start).time;
    }
  } catch (const Error& error) {
    if (assignment.late.costsPoints())
      student.doubts.push_back(tr("the time of submission was not used: {}", error.what()));
  }
  student.lateness = latenessOf(assignment, student.handIn);
  if (!student.lateness.doubt.empty()) student.doubts.push_back(student.lateness.doubt);
}

}  // namespace

GradedClass enrol(const std::vector<Sender>& senders, const Assignment& assignment, const ClassList* roster,
                  const ClassList* gradebook) {
  GradedClass graded;
  for (const Sender& sender : senders) graded.students.push_back({.sender = sender});
  if (roster != nullptr) join(graded.students, *roster, false);
  if (gradebook != nullptr) join(graded.students, *gradebook, true);
  giveLabels(graded.students);
  doubtLookAlikes(graded.students);
  grantExtensions(assignment, graded);

  size_t untimed = 0;
  for (Student& student : graded.students) {
    if (!student.handedIn) {
      doubtAbsence(student);
      continue;
    }
    settleLateness(assignment, student);
    if (!student.handIn.time && student.sender.lms != Lms::canvas) ++untimed;
  }
  if (untimed > 0 && assignment.late.costsPoints()) {
    graded.warnings.push_back(
        tr("submissions with no time, which count as on time: {}. For the late policy, give a `deadline`, and Moodle's "
           "worksheet or a roster with a `submitted` column",
           untimed));
  }
  return graded;
}

}  // namespace gpulab::classroom
