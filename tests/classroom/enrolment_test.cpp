#include "classroom/lms/enrolment.h"

#include "class_files.h"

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
  CHECK(smallRoster.find(Sender{"stranger", Lms::canvas, "201"}).empty());

  ClassList worksheet{Lms::moodle, {{"Jane Doe", {"Participant 7"}, "7"}}};
  CHECK(worksheet.find(Sender{"Jane Doe", Lms::moodle, "7"}).size() == 1);
  CHECK(worksheet.find(Sender{"Participant", Lms::moodle, "7"}).size() == 1);
  CHECK(worksheet.find(Sender{"Group B", Lms::moodle, "7"}).empty());
}

TEST_CASE("nobody is dropped, and nobody is guessed") {
  Desk desk;
  Assignment week = weekWith("deadline = \"2027-03-01 12:00Z\"\n[extensions]\njd = 2\nnobody = 1\n");
  GradedClass graded = enrol({{"123"}, {"Li Wei"}, {"stranger"}}, week, &smallRoster, nullptr);
  REQUIRE(graded.students.size() == 4);
  CHECK(graded.students[0].person.ids[0] == "00123");
  CHECK(graded.students[0].handIn.extension);
  CHECK_CONTAINS(graded.students[1].doubts.at(0), "2 students in the roster");
  CHECK_CONTAINS(graded.students[1].doubts.at(0), "(201, 202)");
  CHECK_CONTAINS(graded.students[2].doubts.at(0), "not found in the roster");
  CHECK(graded.students[3].label == "张三");
  CHECK(!graded.students[3].handedIn);
  CHECK_CONTAINS(graded.warnings.at(0), "`nobody`");

  for (const Student& twice : enrol({{"00123"}, {"Jane Doe"}}, week, nullptr, &smallRoster).students) {
    CHECK(twice.placeInGradebook != 0U);
  }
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
  ClassList roster{.people = {{"Ann", {"1"}, "", "2027-03-01 10:00"}, {"Bob", {"2"}, "", "no"}}};
  std::vector<Student> students = enrol({}, weekWith(), &roster, nullptr).students;
  CHECK_CONTAINS(students.at(0).doubts.at(0), "handed in at 2027-03-01 10:00");
  CHECK(students.at(1).doubts.empty());
}

TEST_CASE("every student gets a file name of their own") {
  Desk desk;
  std::vector<Student> students =
      enrol({{"liwei", Lms::canvas, "11"}, {"liwei", Lms::canvas, "12"}, {"-a b"}, {"=A/b"}, {"..."}}, weekWith(),
            nullptr, nullptr)
          .students;
  CHECK(students[1].label == "liwei (12)");
  CHECK(students[1].slug == "liwei_12");
  CHECK(students[2].slug == "_a_b");
  CHECK(students[3].slug == "_A_b-2");
  CHECK(students[4].slug == "_");
}
