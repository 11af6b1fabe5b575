// gpulab assign and gpulab submit. Nothing here compiles a lab; tests/classroom/gradescope runs the autograder.
#include "base/system/installation.h"
#include "classroom/class_files.h"
#include "classroom/gradescope/metadata.h"
#include "classroom/gradescope/results.h"
#include "classroom/intake/intake.h"
#include "classroom/packing/own_zip.h"
#include "course/workspace/progress.h"

namespace {

using gpulab::classroom::ZipFiles;

ZipFiles unzipped(const std::string& zip, const std::string& folder) {
  REQUIRE(gpulab::runProcess({.command = {"unzip", "-q", zip, "-d", folder}}).succeeded());
  ZipFiles files;
  gpulab::classroom::addFolder(files, folder, "");
  return files;
}

const char* const latePolicy = R"(deadline = "2031-03-08 12:00:00"
time_zone = "America/New_York"
[late]
percent_per_day = 10
zero_after_days = 3
[extensions]
"b@example.edu" = 2
"00771" = 1
)";

}  // namespace

TEST_SUITE("packing") {
  using namespace gpulab;
  using namespace gpulab::classroom;
  using gpulab::readFile;

  TEST_CASE_FIXTURE(Desk, "the handout has the labs and the terms, and no secret") {
    REQUIRE(gpulab({"new-lab", "private/加倍"}).status == 0);
    write("private/加倍/notes.h", "// the trick");
    write("class.csv", "id,name,email\n00771,Student Placeholder,c@example.edu\n");
    write("Week 3.toml", std::string("title = \"<b>Week</b> 3\"\nlabs = [\"transpose\", \"private/加倍\"]\n"
                                     "roster = \"class.csv\"\npoints = 40\n") +
                             latePolicy);
    REQUIRE(gpulab({"assign", "Week 3.toml", "--out", "out"}).status == 0);
    std::string seed = std::to_string(secretSeed(loadAssignment("Week 3.toml"), "out"));

    ZipFiles files = unzipped("out/handout.zip", "student");
    const std::string secrets[] = {seed,
                                   "scaleKernel",
                                   "tile[threadIdx.y][threadIdx.x] = in[inRow",
                                   "the trick",
                                   "Placeholder",
                                   "00771",
                                   "example.edu",
                                   "2031-03-10",
                                   std::filesystem::current_path(),
                                   gpulab::prefix()};
    for (const auto& file : files) {
      INFO(file.first);
      CHECK(file.first.starts_with("week-3/"));
      CHECK(!file.first.ends_with("solution.cu"));
      for (const std::string& secret : secrets) CHECK_MESSAGE(file.second.find(secret) == std::string::npos, secret);
    }
    for (const char* text : {"# \\<b\\>Week\\</b\\> 3", "Points in all: 40", "2031-03-08 12:00 -05:00", "10%",
                             "free of findings", "gpulab start .", "gpulab submit"}) {
      CHECK_CONTAINS(files["week-3/ASSIGNMENT.md"], text);
    }
    std::filesystem::current_path("student/week-3");
    REQUIRE(gpulab({"start", "."}).status == 0);
    CHECK(readFile("transpose/transpose.cu") == transposeFile("starter.cu"));
    CHECK(std::filesystem::exists("compile_flags.txt"));
    CHECK(nlohmann::json::parse(gpulab({"list", "--json"}).output).size() == 2);
  }

  TEST_CASE_FIXTURE(Desk, "the autograder has the same assignment") {
    Assignment given = weekWith(std::string("points = 10\nwarp_size = 64\nbackend = \"cuda\"\n") + latePolicy +
                                "[weights]\ncorrect = 0.7\nlimits = 0.3\n");
    Ran ran = gpulab({"assign", "week.toml", "--out", "out"});
    CHECK_CONTAINS(ran.output, "no GPU");
    CHECK_CONTAINS(ran.output, "`00771`");
    using std::filesystem::perms;
    CHECK(std::filesystem::status("out/gradescope.zip").permissions() == (perms::owner_read | perms::owner_write));
    unzipped("out/gradescope.zip", "source");
    Assignment packed = loadAssignment("source/assignment.toml");
    CHECK(packed.seed == secretSeed(given, "out"));
    CHECK(packed.labs.at(1).points == given.labs.at(1).points);
    CHECK(packed.deadline == given.deadline);
    CHECK(packed.timeZone.name() == "America/New_York");
    CHECK(packed.extensions.size() == 2);
    CHECK(packed.weights.correct == 0.7);
    CHECK(packed.weights.clean == 0);
    CHECK(packed.late.zeroAfterDays == 3);
    CHECK(packed.warpSize == 64);
    CHECK(packed.backend == "sim");
  }

  TEST_CASE_FIXTURE(Desk, "assign replaces only its own unchanged zips") {
    weekWith();
    const std::vector<std::string> assign = {"assign", "week.toml", "--out", "out"};
    REQUIRE(gpulab(assign).status == 0);
    weekWith("points = 77\n");
    REQUIRE(gpulab(assign).status == 0);
    ZipFiles files = unzipped("out/handout.zip", "second");
    CHECK_CONTAINS(files["week/ASSIGNMENT.md"], "77");

    write("other.toml", readFile("week.toml"));
    CHECK(gpulab({"assign", "other.toml", "--out", "out"}).status == 2);
    std::vector<Member> withSlides = {{"week/slides.pdf", "slides"}};
    for (const auto& [name, bytes] : files) withSlides.push_back({name, bytes});
    std::filesystem::remove("out/gradescope.zip");
    for (const std::string& theirs : {zipOf(withSlides), zipOf({{"a.txt", "a"}}), std::string("no zip")}) {
      write("out/handout.zip", theirs);
      CHECK_CONTAINS(gpulab(assign).errors, "is in the way");
      CHECK(readFile("out/handout.zip") == theirs);
      CHECK(!std::filesystem::exists("out/gradescope.zip"));
    }
  }

  TEST_CASE_FIXTURE(Desk, "submit packs what the grader needs, and says what is amiss") {
    Assignment week = weekWith();
    REQUIRE(gpulab({"start", "work", "--lab", "vector-add", "--lab", "transpose", "--lab", "hello"}).status == 0);
    std::filesystem::current_path("work");
    CHECK_CONTAINS(gpulab({"submit"}).errors, "nothing to hand in");

    std::filesystem::remove("hello/hello.cu");
    write("../far.h", "");
    write("common/size.h", "#include \"../../far.h\"\nconstexpr int size = 256;\n");
    write("vector-add/second try.cu", "");
    std::string mine = "#include \"../common/size.h\"\n" + addFile("solution.cu");
    write("vector-add/vector-add.cu", mine);
    Ran ran = gpulab({"submit"});
    CHECK(ran.status == 0);
    for (const char* text : {"partial credit): vector-add", "starter (it earns nothing): transpose",
                             "missing (it earns nothing): hello", "second try.cu is left out", "../../far.h"}) {
      CHECK_CONTAINS(ran.output, text);
    }
    Intake intake = takeIn({{"submission.zip", "submission.zip"}}, LabFinder(week), week, "../graded", "../scratch");
    CHECK(intake.answers.at(0).doubt.empty());
    CHECK_CONTAINS(readFile("../graded/vector-add/size.h"), "256");
    CHECK(intake.answers.at(1).isStarter);

    gpulab::course::Workspace workspace(".");
    gpulab::course::Progress progress(workspace, week.labs[0].lab);
    progress.recordPass(progress.sourcesFingerprint());
    CHECK_CONTAINS(gpulab({"submit", "vector-add"}).output, "passed: vector-add");
    write("vector-add/vector-add.cu", mine + "// more\n");
    CHECK_CONTAINS(gpulab({"submit"}).output, "changed since it passed");

    write("notes.zip", "mine");
    for (const char* file : {"notes.zip", "vector-add/vector-add.cu"}) {
      std::string before = readFile(file);
      CHECK(gpulab({"submit", "--out", file}).status == 2);
      CHECK(readFile(file) == before);
    }
  }

  TEST_CASE_FIXTURE(Desk, "submit packs the student's own files, and names each that it leaves out") {
    REQUIRE(gpulab({"start", "work", "--lab", "vector-add", "--lab", "transpose"}).status == 0);
    std::filesystem::current_path("work");
    const std::set<std::string> own = {"answers.md",          "transpose/answers.md",      "报告.pdf",
                                       "figures/speed.png",   "transpose/plots/run 1.csv", "transpose/README.md",
                                       "vector-add/unused.h", "vector-add/vector-add.cu"};
    for (const std::string& name : own) write(name, "// " + name);
    const std::pair<std::string, std::string> leftOut[] = {{"video.mp4", "over 10 MiB"},
                                                           {"a.out", "compiled code"},
                                                           {"old.zip", "an archive; unpack it to hand in its files"},
                                                           {"transpose/transpose.cu.backup-1", "a backup"},
                                                           {"transpose/lab.h", "grading uses the lab's own lab.h"},
                                                           {".git/", "hidden, or made by a tool"},
                                                           {"dangling", "it cannot be read"},
                                                           {"loop/", "a link to a folder"},
                                                           {"data/", "a folder of over 200 files"}};
    write("video.mp4", std::string((10 << 20) + 1, 'v'));
    write("a.out", "\177ELF");
    for (const char* name : {"old.zip", "transpose/transpose.cu.backup-1", "transpose/lab.h", ".git/HEAD"})
      write(name, "x");
    std::filesystem::create_symlink("nowhere", "dangling");
    std::filesystem::create_directory_symlink(".", "loop");
    for (int i = 0; i <= 200; ++i) write("data/" + std::to_string(i), "");

    Ran ran = gpulab({"submit"});
    REQUIRE(ran.status == 0);
    for (const auto& [name, reason] : leftOut)
      CHECK_CONTAINS(ran.output, fmt::format("left out ({}): {}\n", reason, name));
    CHECK_CONTAINS(ran.output, "also packed: answers.md, ");
    ZipFiles files = unzipped("submission.zip", "../all");
    for (const std::string& name : own) CHECK(files[name] == "// " + name);
    CHECK(files.size() == own.size() + 2);  // The starter of transpose, and the seal.

    CHECK_CONTAINS(gpulab({"submit", "vector-add/"}).output, "(you did not name its lab): transpose/README.md");
    files = unzipped("submission.zip", "../one");
    CHECK(files.contains("answers.md"));
    CHECK(!files.contains("transpose/answers.md"));
  }

  TEST_CASE_FIXTURE(Desk, "written answers alone are handed in, whatever the files are called") {
    REQUIRE(gpulab({"start", ".", "--lab", "hello"}).status == 0);
    for (const char* name : {"answers.md", "\xb1\xa8\xb8\xe6.txt", "re\u0301sume\u0301.txt", "a\\b.txt"})
      write(name, "mine");
    for (int time = 0; time < 2; ++time) CHECK(gpulab({"submit"}).errors == "");
    ZipFiles files = unzipped("submission.zip", ".unzipped");
    CHECK(files["answers.md"] == "mine");
    CHECK(files["报告.txt"] == "mine");
    CHECK(files.size() == 6);
  }

  TEST_CASE_FIXTURE(Desk, "written questions are in the handout, and not in the autograder") {
    weekWith("points = 20\n[questions]\npadding = { points = 5, text = \"Why <b>33</b>?\" }\n");
    CHECK_CONTAINS(gpulab({"assign", "week.toml", "--out", "out"}).output, "add the written questions");
    ZipFiles files = unzipped("out/handout.zip", "student");
    for (const char* text : {"Points in all: 25", "### padding (points: 5)", "Why \\<b\\>33", "`answers.md`"})
      CHECK_CONTAINS(files["week/ASSIGNMENT.md"], text);
    unzipped("out/gradescope.zip", "source");
    CHECK(loadAssignment("source/assignment.toml").points() == doctest::Approx(20));
  }

  TEST_CASE_FIXTURE(Desk, "on Gradescope, lateness follows the assignment") {
    write("class.csv", "id,email\n771,c@example.edu\n");
    Assignment week = weekWith(std::string("roster = \"class.csv\"\n") + latePolicy);
    auto penalty = [&](const char* time, const std::vector<std::string>& addresses) {
      nlohmann::json metadata = {{"created_at", time}, {"users", nlohmann::json::array()}};
      for (const std::string& address : addresses) metadata["users"].push_back({{"email", address}});
      write("metadata.json", metadata.dump());
      Student student = studentFromMetadata(week, "metadata.json");
      CHECK(student.doubts.empty());
      return student.lateness.penaltyPercent;
    };
    CHECK(penalty("2031-03-08T09:00:00.365935-08:00", {"a@example.edu"}) == 0);
    CHECK(penalty("2031-03-08T09:00:01.000000-08:00", {}) == 10);
    const char* twoDaysLate = "2031-03-10T08:00:00.000000-07:00";
    CHECK(penalty(twoDaysLate, {"a@example.edu"}) == 20);
    CHECK(penalty(twoDaysLate, {"c@example.edu"}) == 10);
    CHECK(penalty(twoDaysLate, {"b@example.edu", "c@example.edu"}) == 0);
    Student unknown = studentFromMetadata(week, "none.json");
    CHECK(!unknown.lateness.penaltyPercent);
    unknown.scores = {{.points = 1}, {.points = 1}};
    CHECK_CONTAINS(resultsJson(week, unknown, {"", ""}), "NOT FINAL");
  }

  TEST_CASE_FIXTURE(Desk, "on Gradescope, a student's own due date counts") {
    Assignment week = weekWith(latePolicy);
    auto student = [&](const char* address, const char* classDay, const char* ownDay) {
      auto due = [](const char* day) {
        return nlohmann::json{{"due_date", std::string(day) + "T09:00:00.000000-08:00"}};
      };
      write("metadata.json", nlohmann::json{{"created_at", "2031-03-11T08:00:00.000000-07:00"},
                                            {"assignment", due(classDay)},
                                            {"users", {{{"email", address}, {"assignment", due(ownDay)}}}}}
                                 .dump());
      return studentFromMetadata(week, "metadata.json");
    };
    CHECK(student("a@example.edu", "2031-03-08", "2031-03-08").lateness.days == 3);
    CHECK(student("a@example.edu", "2031-03-08", "2031-03-12").lateness.days == 0);
    CHECK(student("b@example.edu", "2031-03-08", "2031-03-09").lateness.days == 1);
    CHECK(student("b@example.edu", "2031-03-08", "2031-03-12").lateness.days == 0);
    Student otherClassDate = student("a@example.edu", "2031-03-12", "2031-03-12");
    CHECK(otherClassDate.lateness.days == 3);
    CHECK_CONTAINS(otherClassDate.doubts.at(0), "Gradescope has the due date 2031-03-12");
  }

  TEST_CASE_FIXTURE(Desk, "on Gradescope, what is not graded is no plain zero") {
    Assignment week = weekWith("[points]\nvector-add = 10\n");
    Student student{.label = "you", .scores = {{.points = 10}}};
    nlohmann::json results = nlohmann::json::parse(resultsJson(week, student, {"<b>\xff"}));
    CHECK(results["score"] == 10);
    CHECK_CONTAINS(results["output"].get<std::string>(), "NOT FINAL");
    CHECK(results["tests"][0]["output_format"] == "text");
    CHECK(results["tests"][1]["name"] == "transpose (not graded)");
    CHECK(!results["tests"][1].contains("score"));
  }
}
