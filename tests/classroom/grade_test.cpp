#include "classroom/class_files.h"
#include "classroom/lms/sheet.h"

using namespace gpulab;
using namespace gpulab::classroom;
using gpulab::readFile;

namespace {

// A cell of out/grades.csv.
std::string gradeOf(const std::string& student, const std::string& heading) {
  Sheet sheet("out/grades.csv");
  for (size_t row = 1; row < sheet.rowCount(); ++row) {
    for (size_t column = 0; column < sheet.width(0); ++column) {
      if (sheet.cell(row, 0) == student && sheet.cell(0, column) == heading) return sheet.cell(row, column);
    }
  }
  return "(no such cell)";
}

std::string addOnTheHost(const std::string& condition) {
  return "#include \"lab.h\"\nvoid vectorAdd(const float* a, const float* b, float* sum, int n) {\n  if (" + condition +
         ") for (int i = 0; i < n; ++i) sum[i] = a[i] + b[i];\n}\n";
}

std::string transposeDirectly() {
  return transposeFile("starter.cu", "  // TODO: read", R"(
    int row = blockIdx.y * tileSize + threadIdx.y, column = blockIdx.x * tileSize + threadIdx.x;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];  //)");
}

}  // namespace

TEST_SUITE_BEGIN("grade");

TEST_CASE("hidden cases count, and no file for a student tells more than their verdicts") {
  Desk desk;
  Desk::write("secret/more.cpp", "\xef\xbb\xbfTEST_CASE(\"an unlucky size\") { checkVectorAdd(7919); }\r\n");
  weekWith("[points]\nvector-add = 10\n[hidden_tests]\nvector-add = \"secret/more.cpp\"\n");
  Desk::write("class/right/vector-add.cu", addFile("solution.cu"));
  Desk::write(
      "class/unlucky/vector-add.cu",
      addFile("solution.cu", "if (i < n) ", "if (n == 7919 && i == 0) printf(\"%d\", n);\n if (i < n || n == 7919) "));
  REQUIRE(desk.gpulab({"grade", "week.toml", "class", "--out", "out"}).status == 0);
  CHECK(gradeOf("right", "vector-add") == "10");
  CHECK(gradeOf("unlucky", "vector-add") == "6");  // Four cases of five, and a finding.
  const std::string feedback = readFile("out/feedback/unlucky.txt");
  CHECK_CONTAINS(feedback, "FAIL  hidden case 1 (out-of-bounds)");
  for (const char* secret : {"7919", "7,919", "unlucky size"}) CHECK(feedback.find(secret) == std::string::npos);

  REQUIRE(desk.gpulab({"assign", "week.toml", "--out", "handed"}).status == 0);
  CHECK(runProcess({.command = {"unzip", "-p", "handed/handout.zip"}}).output.find("7919") == std::string::npos);
  CHECK_CONTAINS(runProcess({.command = {"unzip", "-p", "handed/gradescope.zip", "hidden-tests/*"}}).output, "7919");
}

TEST_CASE("marks grow with progress from a starter whose results are right") {
  Desk desk;
  Desk::write("week.toml", "format = 1\ntitle = \"Week\"\nlabs = [\"tiled-matmul\"]\npoints = 100\n");
  const std::string lab = "4-memory/tiled-matmul/";
  Desk::write("class/starter/tiled-matmul.cu", labFile(lab + "starter.cu") + "int unused;\n");
  for (const std::string side : {"2", "4"}) {
    Desk::write("class/tiles" + side + "/tiled-matmul.cu",
                labFile(lab + "solution.cu", "tileSize = 32", "tileSize = " + side));
  }
  REQUIRE(desk.gpulab({"grade", "week.toml", "class", "--out", "out"}).status == 0);
  CHECK(gradeOf("starter", "total") == "0");
  CHECK(std::stod(gradeOf("tiles2", "total")) == doctest::Approx(26).epsilon(0.05));
  CHECK(std::stod(gradeOf("tiles4", "total")) == doctest::Approx(79).epsilon(0.05));
}

TEST_CASE("marks for speed need no GPU, and count only for right results at the benchmark's size") {
  Desk desk;
  Desk::write("week.toml",
              "title = \"Week\"\nlabs = [\"reduction\"]\npoints = 100\nestimate_speed = true\n[weights]\ncorrect = "
              "50\nspeed = 50\n");
  const std::string solution = "5-patterns/reduction/solution.cu";
  Desk::write("class/fast/reduction.cu", labFile(solution));
  Desk::write("class/slow/reduction.cu", labFile(solution, "blockSize = 256", "blockSize = 64"));
  Desk::write("class/idle/reduction.cu", labFile(solution, "n == 0", "n == 0 || n > 1000000"));
  REQUIRE(desk.gpulab({"grade", "week.toml", "class", "--out", "out"}).status == 0);
  CHECK(gradeOf("fast", "total") == "100");
  CHECK(std::stod(gradeOf("slow", "total")) == doctest::Approx(68).epsilon(0.1));
  CHECK(gradeOf("idle", "total") == "50");
  CHECK_CONTAINS(readFile("out/feedback/slow.txt"), "the simulator's estimates");
}

TEST_CASE("a Canvas download becomes grades, feedback and a filled gradebook") {
  Desk desk;
  weekWith("seed = 8675309123\n[points]\nvector-add = 12\ntranspose = 10\n[late]\npercent = 50\n");
  std::string racy =
      addFile("solution.cu", "  int i = ", "  __shared__ volatile int last;\n  last = threadIdx.x;\n  int i = ");
  Desk::write("class.zip",
              zipOf({{"liwei_1_10_work.zip", zipOf({{"vector-add/vector-add.cu", addFile("solution.cu")},
                                                    {"transpose/transpose.cu", transposeFile("solution.cu")}})},
                     {"liwei_LATE_2_11_vector-add-1.cu", addFile("solution.cu")},
                     {"liwei_LATE_2_12_transpose.cu", transposeFile("starter.cu")},
                     {"unbounded_3_13_vector-add.cu", addFile("solution.cu", "if (i < n) ", "")},
                     {"unbounded_3_14_transpose.cu", transposeDirectly()},
                     {"racy_4_15_vector-add.cu", racy},
                     {"racy_4_16_transpose.cu", "void transpose("},
                     {"host_5_17_vector-add.cu", addOnTheHost("true")},
                     {"sly_6_18_vector-add.cu", addOnTheHost("n < 5000")},
                     {"idle_7_19_vector-add.cu", addOnTheHost("false")},
                     {"refused_8_20_work.zip", zipOf({{"../vector-add.cu", addFile("solution.cu")}})}}));
  const std::string heading = "Student,ID,Section,Week 3 (9)\n    Points Possible,,,100.00\n";
  Desk::write("canvas.csv", heading + "\"Li, Wei\",1,A,\n\"Li, Wei\",2,A,\nRefused,8,A,\nAbsent,9,A,\n");
  std::vector<std::string> words = {"grade", "week.toml", "class.zip", "--out", "out", "--gradebook", "canvas.csv"};
  Ran ran = desk.gpulab(words);
  INFO(ran.said());
  REQUIRE(ran.status == 0);

  CHECK(gradeOf("liwei (1)", "total") == "22");
  CHECK_CONTAINS(gradeOf("liwei (1)", "notes"), "near copy");
  CHECK(gradeOf("liwei (2)", "total") == "6");
  CHECK(gradeOf("unbounded", "vector-add") == "6.75");  // Three cases of four, and a finding.
  CHECK(gradeOf("unbounded", "transpose") == "7.25");   // The stores take 8 sectors where 2.5 are allowed.
  CHECK(gradeOf("racy", "vector-add") == "9");          // Right results, and a finding.
  CHECK(gradeOf("racy", "transpose") == "0");
  for (const char* student : {"host", "sly", "idle"}) CHECK(gradeOf(student, "total") == "0");
  CHECK(gradeOf("refused", "total") == "");
  CHECK(gradeOf("refused", "status") == "ungraded");
  CHECK(gradeOf("Absent", "status") == "missing");
  CHECK(readFile("out/gradebook.csv") == heading + "\"Li, Wei\",1,A,100.00\n\"Li, Wei\",2,A,27.27\n");

  std::string feedback = readFile("out/feedback/unbounded_3.txt");
  for (const char* part :
       {"error[out-of-bounds]", "--> vector-add.cu:", "sum[i] = a[i] + b[i];", "gpulab hint transpose"}) {
    CHECK_CONTAINS(feedback, part);
  }
  CHECK(feedback.find(std::filesystem::current_path()) == std::string::npos);
  CHECK_CONTAINS(readFile("out/feedback/racy_4.txt"), "transpose.cu:1:");
  CHECK_CONTAINS(readFile("out/feedback/refused_8.txt"), "leads out of the archive");
  for (const auto& entry : std::filesystem::directory_iterator("out/feedback")) {
    CHECK(readFile(entry.path()).find("8675309123") == std::string::npos);
  }
  CHECK_CONTAINS(readFile("out/files.csv"), "liwei (2),vector-add-1.cu,graded as vector-add");
  CHECK_CONTAINS(readFile("out/overview.html"), "<code>out-of-bounds</code><b>1</b>");
  CHECK_CONTAINS(readFile("out/overview.html"), "liwei (1)</a> Li, Wei");
  CHECK_CONTAINS(readFile("out/overview.html"), "Full marks: 2. No answer: 0.");
  CHECK_CONTAINS(readFile("out/feedback/liwei_2.txt"), "50% of the points that you earned");
  CHECK(readFile("out/jplag/transpose/submissions/liwei_1/transpose.cpp").find("<<<") == std::string::npos);

  // A regrade runs nothing, gives the same, and keeps what the teacher typed.
  std::string grades = readFile("out/grades.csv");
  Desk::write("out/grades.csv", "edited");
  CHECK_CONTAINS(desk.gpulab(words).output, "Checks run: 0.");
  CHECK(readFile("out/grades.csv") == grades);
  CHECK(readFile("out/earlier/1-grades.csv") == "edited");
}

TEST_CASE("a Moodle group is graded, marked by hand, and sent its feedback") {
  Desk desk;
  Desk::write("week.toml",
              "title = \"Week 3\"\nlabs = [\"vector-add\"]\npoints = 10\n[questions]\nwhy = { points = 10, text = "
              "\"Why?\" }\n");
  std::string right = addFile("solution.cu", "  int i = ", "  int mine = 0;\n  int i = mine + ");
  Desk::write("class/Red_2_assignsubmission_file/vector-add.cu", right);
  Desk::write("class/Red_2_assignsubmission_file/answers.md", "Because.");
  Desk::write("class/Blue_1_assignsubmission_file/a/vector-add.cu", right);
  Desk::write("class/Blue_1_assignsubmission_file/b/vector-add.cu", addOnTheHost("false"));
  auto worksheet = [](const char* first, const char* second, const char* third) {
    auto row = [](const char* who, const char* grade) {
      return std::string(who) + ',' + grade + ",100.00,Yes,\"Monday, 1 March 2027, 9:00 AM\"\n";
    };
    return "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,Last modified (submission)\n" +
           row("Participant 1,Student 1,Submitted for grading,Red", first) +
           row("Participant 2,Student 2,Submitted for grading,Red", second) +
           row("Participant 3,Student 3,Submitted for grading,Blue", third);
  };
  Desk::write("moodle.csv", worksheet("", "", ""));
  const std::vector<std::string> words = {"grade", "week.toml", "class", "--out", "out", "--gradebook", "moodle.csv"};
  Ran ran = desk.gpulab(words);
  REQUIRE_MESSAGE(ran.status == 0, ran.said());
  CHECK(gradeOf("Student 2", "vector-add") == "10");
  CHECK(gradeOf("Student 2", "total") == "");
  CHECK(gradeOf("Student 3", "vector-add") == "");
  CHECK_CONTAINS(gradeOf("Student 3", "notes"), "`vector-add override` in marks.csv");
  CHECK(readFile("out/gradebook.csv") == worksheet("", "", ""));
  CHECK_CONTAINS(readFile("out/overview.html"), "href='graded/Red/answers.md'");
  CHECK(readFile("out/graded/Red/answers.md") == "Because.");

  const std::string marks =
      readFile("out/marks.csv") + "Red,,,,8,<b>Good</b>\nStudent 2,,,,,,5,You led the team.\nStudent 3,,,,1,,,,,10\n";
  Desk::write("out/marks.csv", marks);
  ran = desk.gpulab(words);
  CHECK_CONTAINS(ran.output, "Student 1: total none → 18, why none → 8");
  CHECK_CONTAINS(ran.output, "Checks run: 0.");
  CHECK_CONTAINS(ran.output, "skips rows that were graded after");
  CHECK(gradeOf("Student 2", "total") == "23");
  CHECK(readFile("out/gradebook.csv") == worksheet("90.00", "100.00", "55.00"));
  CHECK(readFile("out/marks.csv") == marks);
  REQUIRE(runProcess({.command = {"unzip", "-q", "out/feedback-upload.zip", "-d", "upload"}}).succeeded());
  std::string feedback = readFile("upload/Student 2_2_assignsubmission_file_/feedback.txt");
  for (const char* part : {"Student 2: 23 / 20", "Question why: 8 / 10", "<b>Good</b>", "+5", "You led the team."})
    CHECK_CONTAINS(feedback, part);
  CHECK(readFile("upload/Student 1_1_assignsubmission_file_/feedback.txt").find("You led") == std::string::npos);

  Desk::write("class/Red_2_assignsubmission_file/answers.md", "On second thoughts.");
  CHECK_CONTAINS(desk.gpulab(words).output, "No marks changed");
  CHECK_CONTAINS(gradeOf("Student 1", "notes"), "the files have changed");
}

TEST_CASE("what a Canvas group is sent has nothing that was meant for one member") {
  Desk desk;
  Desk::write("week.toml", "title = \"Week 3\"\nlabs = [\"vector-add\"]\nroster = \"groups.csv\"\n");
  Desk::write("groups.csv", "name,canvas_user_id,group_name\nStudent 1,701,Red\nStudent 2,702,Red\n");
  Desk::write("class/red_701_5001_work.zip", zipOf({{"vector-add.cu", addFile("starter.cu")}}));
  Desk::write("out/marks.csv", "student,adjustment,comment,key\nRed,1,For all.,\nStudent 1,2,For you.,\n");
  REQUIRE(desk.gpulab({"grade", "week.toml", "class", "--out", "out"}).status == 0);
  CHECK(gradeOf("Student 1", "total") == "2");
  CHECK(gradeOf("Student 2", "total") == "1");
  for (const char* zip : {"out/feedback-upload.zip", "red_701_5001_feedback.zip"})
    REQUIRE(runProcess({.command = {"unzip", "-q", zip}}).succeeded());
  CHECK_CONTAINS(readFile("feedback.txt"), "For all.");
  CHECK(readFile("feedback.txt").find("For you.") == std::string::npos);
}

TEST_CASE("equal answers are flagged between groups, and not within one") {
  Desk desk;
  Desk::write("week.toml", "title = \"Week 3\"\nlabs = [\"vector-add\"]\nroster = \"roster.csv\"\n");
  Desk::write("roster.csv", "id,group\na,Red\nb,Red\nc,Red\nd,Blue\n");
  const std::string answer = addFile("solution.cu") + "// We worked this out on the train.\n";
  const std::vector<std::string> words = {"grade", "week.toml", "class", "--out", "out"};
  for (const char* member : {"a", "b"}) Desk::write(Path("class") / member / "vector-add.cu", answer);
  CHECK(desk.gpulab(words).output.find("the same code as") == std::string::npos);
  Desk::write("class/d/vector-add.cu", answer);
  REQUIRE(desk.gpulab(words).status == 0);
  CHECK_CONTAINS(gradeOf("a", "notes"), "the same code as d,");
  CHECK_CONTAINS(gradeOf("d", "notes"), "the same code as a, b,");
}

TEST_CASE("names stay text, and what the simulator lacks is left for a human") {
  Desk desk;
  Desk::write("week.toml", "title = \"<i>Week</i>\"\nlabs = [\"vector-add\"]\nlanguage = \"zh\"\n");
  Desk::write("class/=1+1/vector-add.cu", addFile("starter.cu"));
  Desk::write("class/<img src=x>'/vector-add.cu",
              addFile("solution.cu", "  int i = ", "  asm volatile(\"no.such.opcode;\");\n  int i = "));
  Ran ran = desk.gpulab({"grade", "week.toml", "class", "--out", "out"});
  INFO(ran.said());
  REQUIRE(ran.status == 0);
  CHECK(gradeOf("'=1+1", "total") == "0");
  CHECK(gradeOf("<img src=x>'", "status") == "ungraded");
  std::string page = readFile("out/overview.html");
  CHECK(page.find("<img") == std::string::npos);
  CHECK(page.find("<i>Week") == std::string::npos);
  CHECK_CONTAINS(page, "<html lang='zh'>");
  CHECK_CONTAINS(readFile("out/feedback/_1_1.txt"), gpulab::course::openLab("vector-add").title.in("zh"));
}

TEST_CASE("grading replaces nothing of the teacher's") {
  Desk desk;
  weekWith();
  Desk::write("class/ann/vector-add.cu", "");
  Desk::write("mine/grades.csv", "last year's");
  auto complaint = [&](const char* submissions, const char* out) {
    Ran ran = desk.gpulab({"grade", "week.toml", submissions, "--out", out});
    CHECK(ran.status == 2);
    return ran.errors;
  };
  CHECK_CONTAINS(complaint("class", "mine"), "would replace");
  CHECK_CONTAINS(complaint("class", "class/out"), "choose a folder outside it");
  CHECK_CONTAINS(complaint("clas", "out"), "cannot read clas");
  CHECK(readFile("mine/grades.csv") == "last year's");
}

TEST_SUITE_END();

TEST_CASE("a GPU adds points for speed" * doctest::test_suite("grade-on-gpu")) {
  Desk desk;
  Desk::write("week.toml", "title = \"Week 3\"\nlabs = [\"transpose\"]\npoints = 120\n");
  Desk::write("class/tiled/transpose.cu", transposeFile("solution.cu"));
  Desk::write("class/direct/transpose.cu", transposeDirectly());
  Ran ran = desk.gpulab({"grade", "week.toml", "class", "--out", "out", "--backend", testedBackend()});
  INFO(ran.said());
  REQUIRE(ran.status == 0);
  CHECK(gradeOf("tiled", "total") == "120");
  CHECK(std::stod(gradeOf("direct", "total")) > 80);
  CHECK(std::stod(gradeOf("direct", "total")) <= 100);
}
