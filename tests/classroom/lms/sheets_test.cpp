#include "classroom/class_files.h"
#include "classroom/lms/gradebook.h"
#include "classroom/lms/roster.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

std::string rosterOf(const std::string& bytes) {
  Desk::write("roster.csv", bytes);
  std::string text;
  for (const Person& person : loadRoster("roster.csv").people) text += person.ids.at(0) + '=' + person.name + ';';
  return text;
}

// Returns the file to upload, after giving the first student 20 of 25 points.
std::string filledIn(const std::string& bytes) {
  Desk::write("gradebook.csv", bytes);
  Gradebook gradebook("gradebook.csv", "Week 3", "");
  gradebook.enter(gradebook.list().people.at(0), 20, 25);
  return gradebook.filled();
}

std::string withGrade(std::string text, const std::string& grade) { return text.replace(text.find('#'), 1, grade); }

}  // namespace

TEST_CASE("a roster reads the same however it was saved") {
  Desk desk;
  const std::string expected = "007=Doe, Jane;012=张三;";
  for (const char* text : {"id,name\n007,\"Doe, Jane\"\n012,张三\n",
                           "Student ID;Full Name;Mark\r\n007;Doe, Jane;1,5\r\n;;\r\n\r\n012;张三;2,5",
                           "GPU course, spring\n\n姓名\t学号\nDoe, Jane\t007\n 张三\u00A0\t012\n",
                           "sep=;\nID;NAME\r'007;\"Doe, Jane\"\r=\"012\";张三\r"}) {
    for (const Encoding& encoding : {Encoding{}, {"UTF-8", "\uFEFF"}, {"UTF-16LE", "\xff\xfe"}, {"GB18030"}}) {
      CHECK(rosterOf(encodeText(text, encoding)) == expected);
    }
  }
  CHECK(rosterOf("email,first name,last name\nj@x.edu,Jos\xe9,Ruiz\n") == "j@x.edu=José Ruiz;");
}

TEST_CASE("a roster that cannot be trusted says why") {
  Desk desk;
  const std::pair<const char*, const char*> rosters[] = {
      {"007,Ann\n", "no row of headings"},
      {"id,name\n", "no students"},
      {"", "is empty"},
      {"PK\x03\x04", "save it as CSV"},
      {"id,name\n1,Ann\n2.02301E+11,Bob\n", "roster.csv:3: a spreadsheet has rounded"},
      {"id,name\n1,Ann\n1,Bob\n", "the same ID"},
      {"id,name\n1,\"Ann\n2,Bob\n", "roster.csv:2: a quotation mark"}};
  for (const auto& roster : rosters) CHECK_CONTAINS(errorOf([&] { rosterOf(roster.first); }), roster.second);
}

TEST_CASE("a Moodle worksheet is filled in whatever its language") {
  Desk desk;
  std::string chinese =
      "\uFEFF标识符,全名,学号,状态,成绩,最高成绩,成绩可以修改,\"最后修改 (提交)\",\"最后修改 (评分)\",反馈评语\n"
      "参与者7,\"张 三\",001,已提交,#,100.00,是,\"2027年03月1日 星期一 10:15\",-,\"a,\nb\"\n"
      "参与者8,\"李 四\",002,没有作业,,100.00,是,-,-,\n";
  CHECK(filledIn(withGrade(chinese, "")) == withGrade(chinese, "80.00"));
  Person first = loadRoster("gradebook.csv").people.at(0);
  CHECK(first.lmsId == "7");
  CHECK(first.ids.at(0) == "001");
  CHECK_CONTAINS(first.submitted, "10:15");

  std::string german =
      "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
      "Teilnehmer/in7,Jo Doe,jo@x.de,Abgegeben,3,#,\"10,00\",Ja,\"Montag, 1. März 2027, 10:15\",-\n";
  CHECK(filledIn(withGrade(german, "\"10,00\"")) == withGrade(german, "\"8,00\""));
}

TEST_CASE("a name stays text in a spreadsheet") {
  CHECK(csvLine({"=1+1", "+x", "-x", "@x", "\t=x", "a;=b", "say \"hi\"", "-7.5"}) ==
        "'=1+1,'+x,'-x,'@x,\"'\t=x\",\"a;=b\",\"say \"\"hi\"\"\",-7.5\n");
}
