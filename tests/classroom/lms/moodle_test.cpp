#include <fmt/format.h>

#include "classroom/enrolled_class.h"
#include "classroom/lms/gradebook.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

struct WorksheetRow {
  std::string status, time, due{}, team{};
};

const std::string sent = "Submitted for grading", monday = "Monday, 12 October 2026, 11:59 PM",
                  friday = "Friday, 16 October 2026, 11:59 PM", inTime = "Sunday, 11 October 2026, 8:30 PM",
                  threeDaysLate = "Thursday, 15 October 2026, 8:30 AM";

// With all the columns that overrides and groups add. Headings that gpulab does not know must work as well.
std::string worksheetOf(const std::vector<WorksheetRow>& rows, bool inEnglish = true) {
  std::string text = inEnglish ? "Identifier,Full name,Email address,Department,Status,Allow submissions from,Due date,"
                                 "Cut-off date,Group,Grade,Maximum grade,Grade can be changed,"
                                 "Last modified (submission),Last modified (grade)\n"
                               : "a,b,c,d,e,f,g,h,i,j,k,l,m,n\n";
  for (size_t i = 1; i <= rows.size(); ++i) {
    const auto& [status, time, due, team] = rows[i - 1];
    text += csvLine({fmt::format("Participant {}", i), fmt::format("Student {}", i), fmt::format("s{}@example.edu", i),
                     "Physics", status, "", due, due.empty() ? "" : "Friday, 30 October 2026, 11:59 PM", team, "",
                     "100.00", "Yes", time, "-"});
  }
  return text;
}

std::vector<std::string> foldersOf(size_t students) {
  std::vector<std::string> files;
  for (size_t i = 1; i <= students; ++i) files.push_back(fmt::format("Student {0}_{0}_assignsubmission_file/a.cu", i));
  return files;
}

}  // namespace

TEST_CASE("Moodle's extensions, overrides and drafts count") {
  Desk desk;
  const std::vector<WorksheetRow> rows = {
      {sent + " - Extension granted until: " + friday + " -  - ", threeDaysLate, monday},
      {sent + " -  - ", threeDaysLate, friday},
      {"Draft (not submitted) -  - ", inTime, monday},
      {sent + " - 2 days 8 hours late - Graded", threeDaysLate, monday},
      {sent + " - 20 hours late", inTime, "Saturday, 10 October 2026, 11:59 PM"},
      {"Reopened", inTime, monday},
      {sent, "Thursday, 15 Smarch 2026, 8:30 AM", monday},
      {sent + " - Extension granted until: 16 Smarch 2026, 11:59 PM", inTime, monday},
      {sent + " - Extension granted until: 16 Smarch 2026, 11:59 PM", threeDaysLate, monday},
      {"No submission", "-", monday},
      {sent, inTime, monday}};
  for (bool inEnglish : {true, false}) {
    GradedClass graded = enrolled(octoberWeek(), foldersOf(9), worksheetOf(rows, inEnglish));
    CHECK(totalsOf(graded) ==
          "Student 1=100; Student 2=100; Student 3=?; Student 4=70; Student 5=90; Student 6=?; Student 7=?; "
          "Student 8=100; Student 9=?; Student 10=0; Student 11=?; ");
    CHECK(graded.warnings.empty());
    CHECK_CONTAINS(graded.students[6].lateness.doubt, "15 Smarch 2026");
  }
  for (const char* draft : {"草稿（未提交）", "Entwurf (nicht abgegeben)", "Черновик (не отправлен на проверку)"})
    CHECK(totalsOf(enrolled(weekWith(), foldersOf(1), worksheetOf({{draft, inTime}}, false))) == "Student 1=?; ");
}

TEST_CASE("`deadline` is the class's, and the later of two extensions counts") {
  Desk desk;
  const std::string tuesday = "Tuesday, 13 October 2026, 11:59 PM";
  GradedClass graded =
      enrolled(octoberWeek("[extensions]\ns3 = 1\ns4 = 2"), foldersOf(4),
               worksheetOf({{sent, threeDaysLate, tuesday},
                            {sent, threeDaysLate, tuesday},
                            {sent, threeDaysLate, friday},
                            {sent + " - Extension granted until: " + tuesday, threeDaysLate, tuesday}}));
  CHECK(totalsOf(graded) == "Student 1=70; Student 2=70; Student 3=100; Student 4=90; ");
  CHECK_CONTAINS(graded.warnings.at(0), "Moodle has the due date 2026-10-13 23:59");

  // One override happens to equal `deadline`. The others' date is still the class's, and so does not count.
  const std::string saturday = "Saturday, 10 October 2026, 11:59 PM";
  graded = enrolled(octoberWeek(), foldersOf(3),
                    worksheetOf({{sent, inTime, saturday}, {sent, inTime, saturday}, {sent, inTime, monday}}));
  CHECK(totalsOf(graded) == "Student 1=100; Student 2=100; Student 3=100; ");
  CHECK_CONTAINS(graded.warnings.at(0), "Moodle has the due date 2026-10-10 23:59");

  // Neither date is `deadline`, and neither is commoner.
  graded = enrolled(octoberWeek(), foldersOf(2), worksheetOf({{sent, inTime, tuesday}, {sent, threeDaysLate, friday}}));
  CHECK(totalsOf(graded) == "Student 1=100; Student 2=?; ");

  graded = enrolled(octoberWeek(), foldersOf(1), worksheetOf({{sent + " - 1 day late", inTime}}));
  CHECK_CONTAINS(graded.students[0].doubts.at(0), "check `deadline` and `time_zone`");
}

TEST_CASE("each member of a Moodle group gets its grade and its feedback") {
  Desk desk;
  const std::vector<WorksheetRow> rows = {{sent, inTime, "", "Team: A"},       {sent, threeDaysLate, "", "Team B"},
                                          {sent, inTime, "", "Team: A"},       {sent, threeDaysLate, "", "Team B"},
                                          {sent, inTime, "", "Default group"}, {"No submission", "-", "", "Team C"}};
  for (bool inEnglish : {true, false}) {
    // A group's number is not a participant's.
    GradedClass graded = enrolled(octoberWeek(),
                                  {"Team A_2_assignsubmission_file/a.cu", "Team B_1_assignsubmission_file/a.cu",
                                   "Default group_assignsubmission_file/a.cu"},
                                  worksheetOf(rows, inEnglish));
    CHECK(totalsOf(graded) == "Student 5=100; Student 1=100; Student 3=100; Student 2=70; Student 4=70; Student 6=0; ");
    CHECK(graded.students[1].submission == graded.students[2].submission);
    CHECK(graded.students[2].placeInGradebook == 2U);
    CHECK(moodleLms.feedbackName(graded.students[2]) == "Student 3_3_assignsubmission_file_/feedback.txt");
  }
  GradedClass older =
      enrolled(octoberWeek(),
               {"Team B-Student 1_1_assignsubmission_file_/a.cu", "Team B-Student 2_2_assignsubmission_file_/a.cu"},
               worksheetOf({{sent, inTime, "", "Team B"}, {sent, inTime, "", "Team B"}}));
  CHECK(totalsOf(older) == "Team B-Student 1=100; Team B-Student 2=100; ");
  CHECK(older.students[1].person.group == "Team B");
  CHECK(older.students[1].doubts.empty());

  // In a language that gpulab does not know, the marker's column looks like that of the groups.
  CHECK(totalsOf(enrolled(octoberWeek(), foldersOf(1),
                          worksheetOf({{sent, inTime, "", "Marker"}, {"No submission", "-", "", "Marker"}}, false))) ==
        "Student 1=100; Student 2=0; ");
}

TEST_CASE("a worksheet with reordered columns is read, or the message says why not") {
  Desk desk;
  auto reordered = [](const char* headings) {
    return std::string(headings) + "\n-,100.00,Student 1,\"" + threeDaysLate + "\",Participant 1," + sent + ",\n";
  };
  std::string english =
      reordered("Last modified (grade),Maximum grade,Full name,Last modified (submission),Identifier,Status,Grade");
  CHECK(totalsOf(enrolled(octoberWeek(), foldersOf(1), english)) == "Student 1=70; ");
  Gradebook gradebook("gradebook.csv", "Week 3", "");
  gradebook.enter(gradebook.list().people.at(0), 70, 100);
  CHECK(gradebook.filled().ends_with(sent + ",70.00\n"));

  CHECK_CONTAINS(errorOf([&] { enrolled(octoberWeek(), foldersOf(1), reordered("a,b,c,d,e,f,g")); }),
                 "columns in their order");
  CHECK_CONTAINS(
      errorOf([&] { enrolled(octoberWeek(), foldersOf(1), reordered("a,Maximum grade,c,d,Identifier,f,Grade")); }),
      "not in Moodle's order");
}
