#include "classroom/enrolled_class.h"

#include "classroom/intake/enrolment.h"
#include "classroom/intake/owners.h"
#include "classroom/lms/gradebook.h"
#include "classroom/lms/roster.h"

using namespace gpulab::classroom;

Assignment octoberWeek(const std::string& lines) {
  return weekWith("points = 100\ndeadline = \"2026-10-12 23:59\"\ntime_zone = \"America/New_York\"\n" + lines +
                  "\n[late]\npercent_per_day = 10\n");
}

GradedClass enrolled(const Assignment& assignment, const std::vector<std::string>& files, const std::string& gradebook,
                     const std::string& roster) {
  std::vector<Member> members(files.size());
  for (size_t i = 0; i < files.size(); ++i) members[i].name = files[i];
  Desk::write("class.zip", zipOf(members));
  Desk::write("gradebook.csv", gradebook);
  Desk::write("roster.csv", roster);
  ClassList exported = gradebook.empty() ? ClassList() : Gradebook("gradebook.csv", "Week 3", "").list();
  ClassList listed = roster.empty() ? ClassList() : loadRoster("roster.csv");

  Unpacker unpacker("unpacked", {});
  std::vector<Sender> senders;
  for (const Submission& each : readDownload("class.zip", unpacker, {"transpose"}, {&exported, &listed}).submissions)
    senders.push_back(each.sender);
  GradedClass graded =
      enrol(senders, assignment, roster.empty() ? nullptr : &listed, gradebook.empty() ? nullptr : &exported);
  for (Student& student : graded.students) student.scores = {{.points = student.handedIn ? 100 : 0}, {.points = 0}};
  return graded;
}

std::string totalsOf(const GradedClass& graded) {
  std::string text;
  for (const Student& student : graded.students)
    text += student.label + '=' + (student.total() ? gpulab::pointsText(*student.total()) : "?") + "; ";
  return text;
}
