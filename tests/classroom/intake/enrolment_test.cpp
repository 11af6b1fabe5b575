#include "classroom/intake/enrolment.h"

#include "classroom/enrolled_class.h"
#include "classroom/lms/lms.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

const ClassList smallRoster = {
    .people = {{"Jane Doe", {"00123", "jd@x.edu"}}, {"Li Wei", {"201"}}, {"Li Wei", {"202"}}, {"张三", {"2023001"}}}};

}  // namespace

TEST_CASE("a student is known by an ID, an address or a name") {
  for (const char* jane : {"00123", "123", "JD@x.edu", "jd", "doejane", "Doe, Jane", "lab3_00123"}) {
    CHECK(smallRoster.find(jane) == std::vector<size_t>{0});
  }
  CHECK(smallRoster.find("2023001张三") == std::vector<size_t>{3});
  CHECK(smallRoster.find("Li Wei 202") == std::vector<size_t>{2});
  CHECK(smallRoster.find("Li Wei").size() == 2);
  CHECK(smallRoster.find("Jane").empty());
  CHECK(smallRoster.find("jd@other.edu").empty());
  CHECK(smallRoster.find(Sender{"stranger", &canvasLms, "201"}).empty());

  ClassList worksheet{&moodleLms, {{"Jane Doe", {"Participant 7"}, &moodleLms, "7"}}};
  CHECK(worksheet.find(Sender{"Jane Doe", &moodleLms, "7"}).size() == 1);
  CHECK(worksheet.find(Sender{"Participant", &moodleLms, "7"}).size() == 1);
  CHECK(worksheet.find(Sender{"Group B", &moodleLms, "7"}).empty());
}

TEST_CASE("nobody is dropped, and nobody is guessed") {
  Desk desk;
  Assignment week = weekWith("deadline = \"2027-03-01 12:00Z\"\n[extensions]\njd = 2\nnobody = 1\n");
  GradedClass graded = enrol({{"123"}, {"Li Wei"}, {"stranger"}}, week, &smallRoster, nullptr);
  CHECK(totalsOf(graded) == "123=0; Li Wei=?; stranger=0; Li Wei (201)=?; Li Wei (202)=?; 张三=0; ");
  CHECK(graded.students[0].person.ids[0] == "00123");
  CHECK(graded.students[0].handIn.ownDeadline);
  CHECK_CONTAINS(graded.students[1].ownerDoubt, "2 students in the roster fit this name (201, 202)");
  CHECK_CONTAINS(graded.students[2].doubts.at(0), "not found in the roster");
  CHECK(!graded.students[5].handedIn);
  CHECK_CONTAINS(graded.warnings.at(0), "`nobody`");

  for (const Student& twice : enrol({{"00123"}, {"Jane Doe"}}, week, nullptr, &smallRoster).students) {
    if (twice.handedIn || twice.placeInGradebook == 0U) CHECK(!twice.total());
    if (twice.handedIn) CHECK(!twice.placeInGradebook);
  }
  CHECK(totalsOf(enrolled(week, {"2023100/a.cu"}, "", "id\n2023010\n5550001\n")) ==
        "2023100=100; 2023010=?; 5550001=0; ");
}

TEST_CASE("a roster's dates are read as a column") {
  Desk desk;
  const std::vector<std::string> files = {"a/a.cu", "b/a.cu"};
  CHECK(totalsOf(enrolled(octoberWeek(), files, "", "id,submitted\na,10/15/2026 9:00\u202FAM\nb,10/11/2026 9:00\n")) ==
        "a=70; b=100; ");
  const std::string unsure = "id,submitted\na,10/11/2026 9:00\nb,10/10/2026 9:00\n";
  CHECK(totalsOf(enrolled(octoberWeek(), files, "", unsure)) == "a=?; b=100; ");
  CHECK(totalsOf(enrolled(octoberWeek("date_order = \"day-first\""), files, "", unsure)) == "a=0; b=100; ");
  CHECK(totalsOf(enrolled(weekWith("points = 100"), files, "", unsure)) == "a=100; b=100; ");
}

TEST_CASE("a missing time is on time only if no submission has one") {
  Desk desk;
  const std::vector<std::string> files = {"a/a.cu", "b/a.cu"};
  GradedClass untimed = enrolled(octoberWeek(), files, "");
  CHECK(totalsOf(untimed) == "a=100; b=100; ");
  CHECK_CONTAINS(untimed.warnings.at(0), "count as on time: 2");
  const std::string roster = "id,submitted\na,2026-10-12 9:00\nb,\n";
  CHECK(totalsOf(enrolled(octoberWeek(), files, "", roster)) == "a=100; b=?; ");
  CHECK_CONTAINS(enrolled(weekWith("[late]\npercent = 5"), files, "", roster).students[0].lateness.doubt,
                 "no `deadline`");
}

TEST_CASE("an extension that fits two students leaves the late one without a total") {
  Desk desk;
  CHECK(totalsOf(enrolled(octoberWeek("[extensions]\n\"Li Wei\" = 5"), {"1/a.cu", "2/a.cu"}, "",
                          "id,name,submitted\n1,Li Wei,2026-10-12 9:00\n2,Li Wei,2026-10-14 9:00\n")) ==
        "1=100; 2=?; ");
}

TEST_CASE("a roster's groups share a submission") {
  Desk desk;
  const std::string roster =
      "id,group,submitted\na,Red,2026-10-14 9:00\nb,red,\nc,Blue,2026-10-14 9:00\nd,Blue,\ne,none,2026-10-12 9:00\n"
      "f,none,\ng,Green,2026-10-12 9:00\nh,Green,2026-10-12 9:00\ni,Green,\n";
  GradedClass graded =
      enrolled(octoberWeek("[extensions]\nd = 1"), {"a/a.cu", "blue.zip", "e/a.cu", "g/a.cu", "h/a.cu"}, "", roster);
  CHECK(totalsOf(graded) == "a=80; b=80; c=90; d=90; e=100; g=100; h=100; f=0; i=?; ");
  CHECK_CONTAINS(graded.students[5].doubts.at(0), "the group Green has 2 submissions");
  CHECK(graded.students[2].workSlug == "Blue");
}

TEST_CASE("a file whose owner is not sure gets no total, unless a list tells") {
  Desk desk;
  Assignment week = weekWith("points = 100");
  const std::vector<std::string> files = {"ann/a.cu", "ann_transpose_fast.cu", "hw3_transpose_2023001.cu", "main.cu"};
  CHECK(totalsOf(enrolled(week, files, "")) == "ann=100; hw3_2023001=?; ");
  CHECK(totalsOf(enrolled(week, files, "", "id\nann\n2023001\n")) == "ann=100; hw3_2023001=100; ");
  CHECK(totalsOf(enrolled(week, {"Ann_1_assignsubmission_file/a.cu", "notes/a.cu"}, "")) == "Ann=100; notes=?; ");
  CHECK(totalsOf(enrolled(week, {"ann/first/a.cu", "ann/second/a.cu"}, "", "id\nann\n")) == "ann=100; ");
}

TEST_CASE("two submissions that may be one student's are listed") {
  Desk desk;
  std::vector<Student> students =
      enrol({{"ann"}, {"Ann (1)"}, {"student-1"}, {"student-2"}}, weekWith(), nullptr, nullptr).students;
  CHECK_CONTAINS(students[0].doubts.at(0), "the same student as Ann (1)");
  CHECK_CONTAINS(students[1].doubts.at(0), "the same student as ann");
  CHECK(students[3].doubts.empty());
}

TEST_CASE("a student who handed in, but is not in the download, is listed") {
  Desk desk;
  ClassList roster{.people = {{.name = "Ann", .submitted = "2027-03-01 10:00"}, {.name = "Bob", .submitted = "no"}}};
  std::vector<Student> students = enrol({}, weekWith(), &roster, nullptr).students;
  CHECK_CONTAINS(students.at(0).ownerDoubt, "handed in at 2027-03-01 10:00");
  CHECK(students.at(1).total() == 0);
}

TEST_CASE("every student gets a file name of their own") {
  Desk desk;
  std::vector<Student> students =
      enrol({{"liwei", &canvasLms, "11"}, {"liwei", &canvasLms, "12"}, {"-a b"}, {"=A/b"}, {"..."}}, weekWith(),
            nullptr, nullptr)
          .students;
  CHECK(students[1].label == "liwei (12)");
  CHECK(students[1].slug == "liwei_12");
  CHECK(students[2].slug == "_a_b");
  CHECK(students[3].slug == "_A_b-2");
  CHECK(students[4].slug == "_");
}
