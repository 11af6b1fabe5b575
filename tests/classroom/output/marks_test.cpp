#include "classroom/enrolled_class.h"
#include "classroom/output/changes.h"
#include "classroom/output/marks_sheet.h"

using namespace gpulab;
using namespace gpulab::classroom;
using gpulab::readFile;

namespace {

const std::string twoQuestions = "[questions]\nq1 = 5\nq2 = { points = 3, text = \"Why?\" }";

// Applies marks.csv to the class, as one run of `gpulab grade` does.
GradedClass marked(const Assignment& assignment, GradedClass graded) {
  MarksSheet sheet("marks.csv", assignment);
  graded.warnings = sheet.match(graded.students);
  sheet.complete();
  for (size_t i = 0; i < graded.students.size(); ++i) graded.students[i].takeMarks(sheet.marksOf(i), assignment.late);
  return graded;
}

void type(const std::string& student, const std::string& heading, const std::string& text) {
  Sheet sheet("marks.csv");
  for (size_t row = 1; row < sheet.rowCount(); ++row) {
    if (sheet.cell(row, 0) == student)
      Desk::write("marks.csv", sheet.withCells(Headings(sheet, 0).find({heading}).value(), {{row, text}}));
  }
}

}  // namespace

TEST_CASE("written marks and adjustments reach the total") {
  Desk desk;
  Assignment week = octoberWeek(twoQuestions);
  CHECK(week.points() == 108);
  GradedClass graded = enrolled(week, {"a/a.cu", "b/a.cu", "c/a.cu"}, "",
                                "id,submitted\na,2026-10-12 10:00\nb,2026-10-13 10:00\nc,some day in 2026\nd,\n");
  CHECK(totalsOf(marked(week, graded)) == "a=?; b=?; c=?; d=0; ");
  for (const char* student : {"a", "b", "c"}) type(student, "q1", "4,5");
  type("a", "q2", "0");
  type("b", "q2", "0.5");
  type("b", "adjustment", "−2");
  type("d", "adjustment", "+7");
  CHECK(totalsOf(marked(week, graded)) == "a=104.5; b=92.5; c=?; d=7; ");

  type("c", "q2", "0.5");
  CHECK_CONTAINS(reasonsForNoTotal(marked(week, graded).students[2], week).at(0), "`days_late` in marks.csv");
  type("c", "days_late", "2");
  type("a", "vector-add override", "10");
  type("b", "total override", "50");
  type("d", "adjustment", "-7");
  CHECK(totalsOf(marked(week, graded)) == "a=14.5; b=50; c=84; d=0; ");

  for (const char* slip : {"6", "-1", "4/5", "good"}) {
    type("a", "q1", slip);
    Student student = marked(week, graded).students[0];
    CHECK(!student.total());
    CHECK_CONTAINS(student.marks.faults.at(0),
                   "marks.csv:2: `" + std::string(slip) + "` under `q1` must be a number from 0 to 5");
  }
}

TEST_CASE("the sheet survives a spreadsheet, and only ever grows") {
  Desk desk;
  Assignment week = weekWith("points = 100");
  // Excel has sorted the rows, dropped the zeros, rounded an ID and lost a name. The teacher has added a column.
  const std::string saved =
      "Student;name;id;Adjustment;comment;days_late;vector-add override;transpose override;total override;key;format "
      "1;mine\r\n"
      "2,02301E+11;;;-1,5;\"Müller's \"\"idea\"\";\nsee me\";;;;;folder:202301000001;;x\r\n"
      "7;;;2;;;;;;folder:007;;\r\n??;;;3;;;;;;folder:%E5%BC%A0%E4%B8%89;;\r\ngone;;;4;;;;;;folder:gone;;\r\n";
  const std::vector<std::string> files = {"007/a.cu", "202301000001/a.cu", "张三/a.cu"};
  for (const Encoding& encoding : {Encoding{"WINDOWS-1252"}, {"UTF-8", "\uFEFF"}, {"UTF-16LE", "\xff\xfe"}}) {
    Desk::write("marks.csv", encodeText(saved, encoding));
    GradedClass graded = marked(week, enrolled(week, files, ""));
    CHECK(totalsOf(graded) == "007=102; 202301000001=98.5; 张三=103; ");
    CHECK(graded.students[1].marks.comment == "Müller's \"idea\";\nsee me");
    CHECK_CONTAINS(graded.warnings.at(0), "`gone` is not one student of this run");
    CHECK(readFile("marks.csv") == encodeText(saved, encoding));

    Assignment more = weekWith("points = 100\n[questions]\nq1 = 5");
    marked(more, enrolled(more, {"007/a.cu", "李四/a.cu"}, ""));
    std::string grown = saved + "李四;;;;;;;;;folder:%E6%9D%8E%E5%9B%9B;;;;\r\n";
    CHECK(decodeText(readFile("marks.csv"))->utf8 == grown.insert(grown.find('\r'), ";q1;q1 comment"));
  }
}

TEST_CASE("a row stays its student's when the student's label changes") {
  Desk desk;
  Assignment week = weekWith("points = 100");
  const std::string gradebook = "Student,ID,Section,Week 3 (9)\n\"Li, Wei\",1,A,\n\"Li, Wei\",2,A,\n\"Doe, Jo\",3,A,\n";
  marked(week, enrolled(week, {"liwei_2_10_a.cu"}, ""));
  type("liwei", "adjustment", "2");
  marked(week, enrolled(week, {"liwei_2_10_a.cu"}, gradebook));
  type("Doe, Jo", "adjustment", "3");
  GradedClass all = enrolled(week, {"liwei_1_11_a.cu", "liwei_2_10_a.cu", "doejo_3_12_a.cu"}, gradebook);
  CHECK(totalsOf(marked(week, all)) == "doejo=103; liwei (1)=100; liwei (2)=102; ");

  // The teacher adds rows without keys, of which one contradicts another.
  Desk::write("marks.csv", readFile("marks.csv") + ",,1,-1\ndoejo,,,4\n");
  GradedClass graded = marked(week, all);
  CHECK(totalsOf(graded) == "doejo=?; liwei (1)=99; liwei (2)=102; ");
  CHECK_CONTAINS(graded.students[0].marks.faults.at(0), "differ under `adjustment`");
}

TEST_CASE("a group is marked once, and a member's own cell goes first") {
  Desk desk;
  Assignment week = weekWith("points = 100\n[questions]\nq1 = 5");
  marked(week, enrolled(week, {"Red/a.cu"}, ""));
  type("Red", "q1", "4");
  GradedClass graded = enrolled(week, {"Red/a.cu"}, "", "id,group\na,Red\nb,Red\n");
  CHECK(totalsOf(marked(week, graded)) == "a=104; b=104; ");
  type("b", "q1", "1");
  CHECK(totalsOf(marked(week, graded)) == "a=104; b=101; ");
}

TEST_CASE("a sheet that cannot be trusted stops the grading, and is left as it is") {
  Desk desk;
  Assignment week = weekWith();
  GradedClass graded = enrolled(week, {"a/a.cu", "b/a.cu"}, "");
  const std::pair<const char*, const char*> sheets[] = {
      {"student,total\na,5\n", "lacks the headings"},
      {"student,adjustment,key,format 2\n", "format 1 only"},
      {"student,adjustment,Adjustment,key\n", "comes twice"},
      {"student,adjustment,key\nb,1,folder:a\n", "marks.csv:2: this row names b, but has the `key` of a"}};
  for (const auto& sheet : sheets) {
    Desk::write("marks.csv", sheet.first);
    CHECK_CONTAINS(errorOf([&] { marked(week, graded); }), sheet.second);
    CHECK(readFile("marks.csv") == sheet.first);
  }
  Desk::write("marks.csv", "student,old question,adjustment,key\na,3,,folder:a\n");
  CHECK_CONTAINS(marked(week, graded).warnings.at(0), "under `old question` in marks.csv do not count");
}

TEST_CASE("a regrade says whose marks changed") {
  Desk desk;
  Desk::write("before.csv", "student,id,total,scan,notes\na,1,7.50,7.5,x\nb,2,,,\n\"Doe, Jo\",3,0,0,\nleft,4,9,9,\n");
  Desk::write("after.csv", "student,id,total,scan,notes\na,1,7.5,7.5,y\nb,2,8,8,\ndoejo,3,5,5,\nlate,5,,1,\n");
  CHECK(changedMarks("before.csv", "after.csv") ==
        std::vector<std::string>{"b: total none → 8, scan none → 8", "doejo: total 0 → 5, scan 0 → 5",
                                 "late: new, with the total none", "left: gone, and had the total 9"});
  CHECK(!changedMarks("missing.csv", "after.csv"));
}
