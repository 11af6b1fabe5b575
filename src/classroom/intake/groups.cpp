#include "classroom/intake/groups.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "classroom/lms/lms.h"

namespace gpulab::classroom {
namespace {

// Returns nothing if the submission is named for no group.
std::optional<std::string> groupNamedBy(const Sender& sender, const ClassList& list) {
  // If the list identifies the sender by user ID, we use the list's group and ignore the name on the files.
  if (sender.lms != nullptr && sender.lms == list.lms && !list.groupsNeedProof) return std::nullopt;
  for (const Person& person : list.people) {
    if (isSameTitle(person.group, sender.name)) return person.group;
  }
  return std::nullopt;
}

struct Group {
  Indices named, senders, absent;  // Submissions with the group's name; members who sent one; members who did not.
};

// Returns the groups in the order in which they first appear.
std::vector<Group> groupsAmong(const std::vector<Student>& students) {
  std::vector<std::string> names;
  std::vector<Group> groups;
  for (size_t i = 0; i < students.size(); ++i) {
    const Student& student = students[i];
    if (student.person.group.empty()) continue;
    auto known = std::ranges::find_if(names, [&](auto& name) { return isSameTitle(name, student.person.group); });
    size_t place = known - names.begin();
    if (known == names.end()) {
      names.push_back(student.person.group);
      groups.emplace_back();
    }
    Group& group = groups[place];
    (student.sharesWork ? group.named : student.handedIn ? group.senders : group.absent).push_back(i);
  }
  return groups;
}

// Canvas and older Moodles can put a copy of a group's files under each member's name.
bool areCopies(const Student& first, const Student& second) {
  if (first.sender.name.starts_with(first.person.group + '-')) return first.sender.lms != nullptr;
  return !first.sender.attachments.empty() && std::ranges::equal(first.sender.attachments, second.sender.attachments,
                                                                 {}, &Attachment::number, &Attachment::number);
}

// Returns the submission to give to the members who sent nothing, or nothing if there is no clear choice.
std::optional<size_t> workOf(const Group& group, std::vector<Student>& students) {
  Indices all = group.named;
  all.insert(all.end(), group.senders.begin(), group.senders.end());
  if (all.empty()) return std::nullopt;
  auto isCopy = [&](size_t other) { return other == all[0] || areCopies(students[all[0]], students[other]); };
  if (std::ranges::all_of(all, isCopy)) return all[0];

  const std::string& name = students[all[0]].person.group;
  for (size_t member : group.senders) {
    students[member].doubts.push_back(
        tr("the group {} has {} submissions; this student's own was graded", name, all.size()));
  }
  if (group.named.size() == 1) return group.named[0];
  for (const Indices& unsure : {group.named, group.absent}) {
    for (size_t member : unsure) {
      students[member].ownerDoubt =
          tr("the group {} has {} submissions; keep only the one that counts", name, all.size());
    }
  }
  return std::nullopt;
}

// Detects a Canvas group that no list describes: the user ID in the file names belongs to a listed student, but the
// name shares no word with that student's name.
bool isUnknownGroup(const Student& student) {
  const Sender& sender = student.sender;
  if (sender.lms == nullptr || !sender.lms->hasGroupRepresentatives || student.person.lms != sender.lms) return false;
  return std::ranges::none_of(wordsOf(student.person.name), [&](const std::string& word) {
    return !isDigits(word) && squeezed(sender.name).find(word) != std::string::npos;
  });
}

// If most submissions come from groups with unknown members, a student who sent nothing may be one of those members.
void doubtUnlistedMembers(std::vector<Student>& students) {
  if (2 * std::ranges::count_if(students, isUnknownGroup) <= std::ranges::count(students, true, &Student::handedIn))
    return;
  for (Student& student : students) {
    if (student.handedIn || !student.ownerDoubt.empty()) continue;
    student.ownerDoubt = tr("may be in a group that handed in; give the list of groups with --roster");
  }
}

}  // namespace

void findGroupSubmissions(std::vector<Student>& students, ClassList& list) {
  for (Student& student : students) {
    std::optional<std::string> group = groupNamedBy(student.sender, list);
    if (!group || student.sharesWork) continue;
    Indices people = student.sender.lms == nullptr ? list.findById(student.sender.name) : Indices();
    if (people.size() == 1 && list.people[people[0]].group != *group) {
      student.ownerDoubt = tr("this is both a group's name and a student's ID; rename the group in the roster");
    } else {
      student.sharesWork = true;
      student.person.group = *group;
    }
  }
  if (!list.groupsNeedProof) return;
  for (Person& person : list.people) {
    auto isProof = [&](const Student& student) {
      return isSameTitle(person.group, student.sender.name) || student.sender.name.starts_with(person.group + '-');
    };
    if (std::ranges::none_of(students, isProof)) person.group.clear();
  }
}

void shareGroupWork(std::vector<Student>& students) {
  std::map<size_t, Indices> members;  // The key is the index of the student entry that holds the submission.
  std::vector<bool> isMoved(students.size());
  std::vector<Group> groups = groupsAmong(students);
  if (groups.empty()) doubtUnlistedMembers(students);
  for (const Group& group : groups) {
    std::optional<size_t> work = workOf(group, students);
    for (size_t named : group.named) students[named].sharesWork = false;
    if (!work || group.absent.empty()) continue;
    members[*work] = group.absent;
    if (group.named.empty()) members[*work].insert(members[*work].begin(), *work);
    for (size_t member : members[*work]) isMoved[member] = true;
  }
  std::vector<Student> shared;
  for (size_t i = 0; i < students.size(); ++i) {
    if (!isMoved[i] && !members.contains(i)) shared.push_back(students[i]);
    for (size_t member : members[i]) {
      Student& student = shared.emplace_back(students[member]);
      student.sender = students[i].sender;
      student.submission = students[i].submission;
      student.person.group = students[i].person.group;
      student.handedIn = student.sharesWork = true;
      if (student.ownerDoubt.empty()) student.ownerDoubt = students[i].ownerDoubt;
    }
  }
  students = std::move(shared);
}

}  // namespace gpulab::classroom
