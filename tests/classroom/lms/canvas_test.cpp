#include "classroom/enrolled_class.h"
#include "classroom/lms/gradebook.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

const std::string threeUsers =
    "Student,ID,SIS Login ID,Section,Week 3 (9)\n    Points Possible,,,,100\n"
    "\"Able, Ann\",701,able,A,\n\"Baker, Bo\",702,baker,A,\n\"Cole, Cy\",703,cole,A,\n";

// Returns the file to upload, after giving the first student 20 of 25 points.
std::string canvasFile(const std::string& bytes, const std::string& column = "") {
  Desk::write("gradebook.csv", bytes);
  Gradebook gradebook("gradebook.csv", "Week 3", column);
  gradebook.enter(gradebook.list().people.at(0), 20, 25);
  return gradebook.filled();
}

}  // namespace

TEST_CASE("a group's name may end in a number, and a file's may start with one") {
  Desk desk;
  auto usersOf = [](const std::vector<std::string>& files, const std::string& gradebook) {
    std::string text;
    for (const Student& student : enrolled(weekWith(), files, gradebook).students) {
      if (student.handedIn) text += student.sender.name + '/' + student.sender.lmsId + ' ';
    }
    return text;
  };
  for (const std::string& gradebook : {threeUsers, std::string()}) {
    CHECK(usersOf({"red_1_701_5001_a.cu", "blue_1_702_5002_a.cu"}, gradebook) == "blue_1/702 red_1/701 ");
    CHECK(usersOf({"red_1_701_5001_a.cu", "red_2_LATE_702_5002_a.cu", "red_3_703_text.html"}, gradebook) ==
          "red_1/701 red_2/702 red_3/703 ");
    CHECK(usersOf({"ableann_701_5001_2026001_a.cu", "bakerbo_702_5002_3_a.cu"}, gradebook) ==
          "ableann/701 bakerbo/702 ");
  }
  CHECK(usersOf({"ann_7_5001_1_a.cu", "ann_7_5002_2_b.cu"}, "") == "ann/7 ");
  CHECK(usersOf({"ann_2026_10_final.zip", "bob_2026_10_final.zip"}, "") == "ann_2026_10_final/ bob_2026_10_final/ ");
}

TEST_CASE("Canvas's group export gives each member the grade") {
  Desk desk;
  const std::vector<std::string> files = {"red1_701_5001_a.cu"};
  GradedClass graded = enrolled(octoberWeek(), files, threeUsers,
                                "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
                                "\"Able, Ann\",701,,able,A,Red 1,4,\n\"Baker, Bo\",702,,baker,A,,,\n"
                                "\"Cole, Cy\",703,,cole,A,Red 1,4,\n");
  CHECK(totalsOf(graded) == "Able, Ann=100; Cole, Cy=100; Baker, Bo=0; ");
  CHECK(graded.students[1].placeInGradebook == 2U);
  CHECK(totalsOf(enrolled(octoberWeek(), files, threeUsers, "login,team\nable,Red 1\nbaker,\ncole,Red 1\n")) ==
        "Able, Ann=100; Cole, Cy=100; Baker, Bo=0; ");

  // Without the list of groups, the other students may be members of this one.
  graded = enrolled(octoberWeek(), files, threeUsers);
  CHECK(totalsOf(graded) == "red1=100; Baker, Bo=?; Cole, Cy=?; ");
  CHECK_CONTAINS(graded.students[1].ownerDoubt, "--roster");
}

TEST_CASE("a roster's time settles a mark of LATE") {
  Desk desk;
  const std::vector<std::string> files = {"ableann_701_1_a.cu", "bakerbo_LATE_702_2_a.cu", "colecy_LATE_703_3_a.cu"};
  CHECK(totalsOf(enrolled(octoberWeek(), files, threeUsers)) == "ableann=100; bakerbo=?; colecy=?; ");
  CHECK(totalsOf(enrolled(octoberWeek(), files, threeUsers, "login,submitted\nbaker,2026-10-14 10:00\n")) ==
        "ableann=100; bakerbo=80; colecy=?; ");
}

TEST_CASE("the file for Canvas has only our column, and only the rows that we filled") {
  Desk desk;
  std::string exported =
      "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (7),Week 3 (8),Current Score\r\n"
      ",,,,,,Manual Posting,\r\n    Points Possible,,,,,10.00,50.00,(read only)\r\n"
      "\"张, 三\",11,00123,zs,A,9.00,,90\r\n\"Roe, Al\",12,00124,al,A,EX,EX,\r\n\"Student, Test\",99,,,A,,,\r\n";
  std::string expected =
      "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (8)\n    Points Possible,,,,,50.00\n"
      "\"张, 三\",11,00123,zs,A,40.00\n";
  CHECK(canvasFile(encodeText(exported, {"UTF-16LE", "\xff\xfe"})) == "\uFEFF" + expected);
  CHECK(canvasFile(encodeText(exported, {"GB18030"})) == expected);
  Gradebook gradebook("gradebook.csv", "Week 3", "");
  REQUIRE(gradebook.list().people.size() == 2);
  CHECK(gradebook.list().people[0].ids[0] == "00123");
  CHECK(gradebook.isExcused(gradebook.list().people[1]));

  CHECK(canvasFile("Labor (8);id;student;Test (9)\n12,50;;    Mögliche Punkte;5\n3;11;Jo;\n", "labor") ==
        "Student;ID;Section;Labor (8)\n    Points Possible;;;\"12,50\"\nJo;11;;\"10,00\"\n");
}

TEST_CASE("another assignment's column is never filled") {
  Desk desk;
  for (const std::string title : {"Week 1", "Week 3.1", "Week 30"}) {
    std::string exported = "Student,ID,Section," + title + " (8)\nJo,11,A,88\n";
    CHECK_CONTAINS(errorOf([&] { canvasFile(exported); }), "is `Week 3`; give --column with one of `" + title);
    CHECK(canvasFile(exported, title).ends_with("Jo,11,A,20.00\n"));
  }
  CHECK(canvasFile("Student,ID,Section,week3 (8)\nJo,11\n").ends_with("Jo,11,,20.00\n"));
  CHECK_CONTAINS(errorOf([] { canvasFile("id,name\n1,Ann\n"); }), "is not a gradebook");
}

TEST_CASE("feedback for Canvas is named for an upload that the student can open it as") {
  Desk desk;
  std::vector<Student> students =
      enrolled(weekWith(),
               {"a_701_1_report.pdf", "a_701_2_a.cu", "a_701_3_w.zip", "b_LATE_702_4_report.pdf", "b_LATE_702_5_w.zip",
                "c_1_703_6_a.cu", "d_704_text.html", "anon_Ab3xZ_7_a.cu"},
               "")
          .students;
  std::string names;
  for (const Student& student : students) names += canvasLms.feedbackName(student).value_or("none") + ' ';
  CHECK(names ==
        "a_701_2_feedback.txt anon_Ab3xZ_7_feedback.txt b_702_5_feedback.zip submission_703_6_feedback.txt none ");
}
