// A teacher corrects an assignment, and a student unzips the new handout over their work.
#include <fmt/core.h>

#include "base/text/fingerprint.h"
#include "read_only_folder.h"
#include "watching.h"

namespace {

namespace fs = std::filesystem;
using gpulab::readFile;

// The current folder is the student's, and the teacher's files are in its parent.
class Handout : public Desk {
 public:
  Handout() {
    static const gpulab::ScratchFolder judges;  // The tests share it, so that each judge is built once.
    setenv("XDG_CACHE_HOME", judges.path().c_str(), 1);
    REQUIRE(gpulab({"new-lab", "own/triple"}).status == 0);
    fs::create_directory("week");
    fs::current_path("week");
  }

  void handOut(const std::string& labs = R"("own/triple", "vector-add")") const {
    write("../week.toml", "title = \"Week\"\nlabs = [" + labs + "]\n");
    REQUIRE(gpulab({"assign", "../week.toml", "--out", "../out"}).status == 0);
    REQUIRE(gpulab::runProcess({.command = {"unzip", "-qo", "../out/handout.zip", "-d", ".."}}).succeeded());
  }

  static gpulab::Path teachers(const char* name) { return gpulab::Path("../own/triple") / name; }
  static void correct(const char* name, const std::string& added) {
    write(teachers(name), readFile(teachers(name)) + added);
  }

  void pass() const {
    write(answer, readFile(teachers("solution.cu")));
    REQUIRE(gpulab({"check", "triple", "--backend", "sim"}).status == 0);
  }

  // Of each lab, in order.
  std::string progress() const {
    std::string stages;
    for (const auto& lab : nlohmann::json::parse(gpulab({"list", "--json"}).output)) {
      stages += fmt::format("{}:{} ", lab["name"].get<std::string>(), lab["progress"].get<std::string>());
    }
    return stages;
  }

  // Writes a handout in the first release's format: a whole workspace, with a delivery record and no index.
  static void unzipHandoutOfFirstRelease() {
    std::string record;
    auto deliver = [&](const std::string& name, const std::string& text) {
      write(name, text);
      record += fmt::format("  \"{}\",\n", gpulab::fingerprintOfText(name + '\0' + text));
    };
    deliver("gpulab.toml", "format = 1\nlabs = [\"triple\"]\n");
    deliver(answer, readFile(teachers("starter.cu")));
    for (const char* name : {"lab.h", "README.md"}) deliver(std::string("triple/") + name, readFile(teachers(name)));
    for (const char* name : {"lab.toml", "lab.h", "test.cpp", "starter.cu", "README.md"}) {
      deliver(std::string(".gpulab/labs/triple/") + name, readFile(teachers(name)));
    }
    write(".gpulab/delivered.toml", "format = 1\nfiles = [\n" + record + "]\n");
  }

  static constexpr const char* answer = "triple/triple.cu";
  static constexpr const char* anotherCase = "TEST_CASE(\"more\") { checkScale(7); }\n";
};

}  // namespace

TEST_SUITE("handout") {
  TEST_CASE_FIXTURE(Handout, "unzipping replaces no file that gpulab made for the student") {
    handOut();
    CHECK((fs::status("ASSIGNMENT.md").permissions() & fs::perms::owner_write) == fs::perms::none);
    REQUIRE(gpulab({"start", "."}).status == 0);
    REQUIRE(gpulab({"hint"}).status == 0);
    std::map<gpulab::Path, std::string> edited;
    for (const auto& entry : fs::recursive_directory_iterator(".")) {
      std::string name = entry.path().lexically_normal();
      bool isTeachers = name.starts_with(".gpulab/labs/") || name == ".gpulab/handout.toml" ||
                        name == ".gpulab/seal.toml" || name == "ASSIGNMENT.md";
      if (entry.is_regular_file() && !isTeachers) edited[name] = readFile(name) + "# mine\n";
    }
    REQUIRE(edited.contains(".gpulab/progress/triple.toml"));
    for (const auto& [name, text] : edited) write(name, text);
    handOut();
    CHECK(gpulab({"start", "."}).status == 0);
    for (const auto& file : edited) CHECK_MESSAGE(readFile(file.first) == file.second, file.first.string());
  }

  TEST_CASE_FIXTURE(Handout, "a student who forgets `start` gets the starters from any command") {
    for (const char* name : {"list", "hint", "submit", "check"}) {
      fs::current_path("..");
      fs::remove_all("week");
      fs::create_directory("week");
      fs::current_path("week");
      handOut(R"("vector-add")");
      CHECK_CONTAINS(gpulab({name}).errors, "Starters made from the handout: vector-add.");
      CHECK(readFile("vector-add/vector-add.cu") == labFile("1-first-kernels/vector-add/starter.cu"));
      CHECK(fs::exists("compile_flags.txt"));
      CHECK(gpulab({"list"}).errors == "");
    }
  }

  TEST_CASE_FIXTURE(Handout, "a correction updates what is untouched, and adds labs") {
    SUBCASE("to a handout") { handOut(R"("own/triple")"), progress(); }
    SUBCASE("to a handout of the first release") { unzipHandoutOfFirstRelease(); }
    const std::string firstStarter = readFile(answer);
    write("gpulab.toml", readFile("gpulab.toml") + "# mine\n");
    for (const char* name : {"starter.cu", "lab.h", "README.md"}) correct(name, "// corrected\n");
    handOut(R"("hello", "own/triple")");
    CHECK(progress() == "hello:not-started triple:not-started ");
    CHECK(readFile(answer) == readFile(teachers("starter.cu")));
    for (const char* name : {"triple/lab.h", "triple/README.md"}) CHECK(readFile(name).ends_with("// corrected\n"));
    CHECK(fs::exists("hello/hello.cu"));

    // An editor that had the file open saves the earlier starter again.
    write(answer, firstStarter);
    CHECK(progress() == "hello:not-started triple:not-started ");
    CHECK_CONTAINS(gpulab({"submit"}).errors, "nothing to hand in");
  }

  TEST_CASE_FIXTURE(Handout, "an edited file is kept, and its new version goes beside it") {
    SUBCASE("in a handout") { handOut(), progress(); }
    SUBCASE("in a handout of the first release") { unzipHandoutOfFirstRelease(); }
    write(answer, "my work");
    write("triple/README.md", "my notes");
    correct("starter.cu", "// second\n");
    handOut();
    CHECK_CONTAINS(gpulab({"start", "."}).output, "triple/triple.cu.new");
    CHECK(readFile("triple/triple.cu.new") == readFile(teachers("starter.cu")));
    CHECK(!fs::exists("triple/README.md.new"));
    CHECK(gpulab({"list"}).errors == "");

    write("triple/triple.cu.new", "more work");
    correct("starter.cu", "// third\n");
    handOut();
    CHECK_CONTAINS(gpulab({"list"}).errors, "triple/triple.cu.new-2");
    CHECK(readFile(answer) == "my work");
    CHECK(readFile("triple/triple.cu.new") == "more work");
    CHECK(readFile("triple/README.md") == "my notes");
    CHECK_CONTAINS(gpulab({"start", "."}).output, "triple/triple.cu.new-2");
    fs::remove("triple/triple.cu.new-2");
    CHECK(gpulab({"start", "."}).output.find(".new") == std::string::npos);
  }

  TEST_CASE_FIXTURE(Handout, "a teacher's copy takes the place of a lab of the course, and gives it back") {
    handOut(R"("vector-add")");
    progress();
    fs::copy(LABS_FOLDER "/1-first-kernels/vector-add", "../vector-add");
    write("../vector-add/README.md", "corrected");
    handOut(R"("./vector-add")");
    CHECK(progress() == "vector-add:not-started ");
    CHECK(readFile("vector-add/README.md") == "corrected");
    handOut(R"("vector-add")");
    progress();
    CHECK(readFile("vector-add/README.md") == labFile("1-first-kernels/vector-add/README.md"));
  }

  TEST_CASE_FIXTURE(Handout, "a pass counts until what decides the verdict changes") {
    handOut(R"("own/triple")");
    pass();
    correct("test.cpp", "// Only a comment.\n");
    replaceIn(teachers("lab.toml"), "Give each", "Hand each");
    handOut(R"("own/triple")");
    CHECK(progress() == "triple:passed ");

    replaceIn(teachers("lab.toml"), "4.5", "4.6");
    handOut(R"("own/triple")");
    CHECK(progress() == "triple:started ");
    pass();
    CHECK(progress() == "triple:passed ");

    correct("test.cpp", anotherCase);
    handOut(R"("own/triple")");
    Ran list = gpulab({"list"});
    CHECK_CONTAINS(list.output, "0 of 1 passed");
    CHECK_CONTAINS(list.errors, "The test of triple has changed");
  }

  TEST_CASE_FIXTURE(Handout, "a pass from the first release counts until its test changes") {
    unzipHandoutOfFirstRelease();
    write(answer, "a\r\n");
    write(".gpulab/progress/triple.toml",
          "format = 1\never_passed = true\npassed_sources = \"e5be93190415b376\"\nhints_seen = 2\n");
    CHECK(progress() == "triple:passed ");
    handOut(R"("own/triple")");
    CHECK_CONTAINS(gpulab({"hint", "triple"}).output, "3/3");
    CHECK(progress() == "triple:passed ");
    correct("test.cpp", anotherCase);
    handOut(R"("own/triple")");
    CHECK(progress() == "triple:started ");
  }

  TEST_CASE_FIXTURE(Handout, "a damaged lab stops no other, and its work is still handed in") {
    handOut();
    REQUIRE(gpulab({"start", "."}).status == 0);
    write(answer, "my work");
    SUBCASE("a cut-off file") { write(".gpulab/labs/triple/lab.toml", "format = 1\ntitle = \""); }
    SUBCASE("a missing file") { fs::remove(".gpulab/labs/triple/starter.cu"); }
    SUBCASE("a missing folder") { fs::remove_all(".gpulab/labs"); }
    CHECK(progress() == "vector-add:not-started ");
    CHECK(gpulab({"hint", "vector-add"}).status == 0);
    CHECK_CONTAINS(gpulab({"check", "triple"}).errors, "unzip handout.zip again");
    CHECK_CONTAINS(gpulab({"submit"}).output, "partial credit): triple");
    CHECK(gpulab::runProcess({.command = {"unzip", "-p", "submission.zip", answer}}).output == "my work");
    handOut();
    CHECK(progress() == "triple:started vector-add:not-started ");
  }

  TEST_CASE_FIXTURE(Handout, "a damaged index, or a lab that this gpulab lacks, is named and stops no other lab") {
    handOut();
    replaceIn(".gpulab/handout.toml", "\"vector-add\"", "\"vector-add\", \"next-year\"");
    CHECK_CONTAINS(gpulab({"list"}).errors, "update gpulab");
    write(".gpulab/handout.toml", "");
    CHECK_CONTAINS(gpulab({"list"}).errors, "handout.zip again");
    CHECK(progress() == "triple:not-started vector-add:not-started ");
  }

  TEST_CASE_FIXTURE(Handout, "a correction that cannot be written is named, and arrives later") {
    handOut();
    progress();
    correct("starter.cu", "// corrected\n");
    handOut();
    {
      ReadOnlyFolder readOnly;
      auto listed = runProcess(readOnly.obeyedBy(command({"list"})));
      CHECK(listed.succeeded());
      CHECK_CONTAINS(listed.errors, "missing or old");
    }
    progress();
    CHECK(readFile(answer).ends_with("// corrected\n"));
  }

  TEST_CASE_FIXTURE(Handout, "watch starts from a bare handout, and takes in the next one") {
    handOut(R"("vector-add")");
    Watching watch(command({"watch", "--backend", "sim"}));
    REQUIRE(watch.shows("Starters made from the handout: vector-add."));
    REQUIRE(watch.shows("0 of 1 passed"));
    handOut();
    watch.press('c');
    REQUIRE(watch.shows("Starters made from the handout: triple."));
    REQUIRE(watch.shows("edit vector-add/vector-add.cu"));
    watch.press('q');
    CHECK(watch.status() == 0);
  }
}
