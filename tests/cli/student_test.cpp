// A student's workflow in a workspace.
#include <fcntl.h>
#include <unistd.h>

#include "read_only_folder.h"
#include "watching.h"

namespace {

namespace fs = std::filesystem;
using gpulab::readFile;

class Student : public Desk {
 public:
  Student() {
    fs::create_directory("我的 labs");
    fs::current_path("我的 labs");
    REQUIRE(gpulab({"start", ".", "--lab", "vector-add", "--lab", "transpose"}).status == 0);
  }

  int checkSum(const std::string& source) const {
    write("vector-add/vector-add.cu", source);
    return gpulab({"check", "vector-add", "--backend", "sim"}).status;
  }

  std::string progress() const { return nlohmann::json::parse(gpulab({"list", "--json"}).output)[0]["progress"]; }

  const std::string rightSum = labFile("1-first-kernels/vector-add/solution.cu");
  const std::string wrongSum = labFile("1-first-kernels/vector-add/solution.cu", "if (i < n) ", "");
};

}  // namespace

TEST_SUITE("student") {
  TEST_CASE_FIXTURE(Student, "progress follows the file, and the solution opens with a pass") {
    CHECK(progress() == "not-started");
    CHECK(checkSum(wrongSum) == 1);
    CHECK(progress() == "started");
    write("elsewhere.cu", rightSum);
    CHECK(gpulab({"check", "vector-add", "elsewhere.cu", "--backend", "sim"}).status == 0);
    CHECK_CONTAINS(gpulab({"solution", "vector-add"}).errors, "opens once");
    CHECK(checkSum(rightSum) == 0);
    CHECK_CONTAINS(gpulab({"list"}).output, "[#-] 1 of 2 passed");
    CHECK(gpulab({"solution", "vector-add"}).output == rightSum);
    CHECK_CONTAINS(gpulab({"solution", "vector-add", "--epilogue"}).errors, "has no epilogue");
    write("vector-add/mine.h", "");
    CHECK(progress() == "changed");
  }

  TEST_CASE_FIXTURE(Student, "each reset keeps a backup of its own") {
    for (const char* work : {"first", "second"}) {
      write("transpose/transpose.cu", work);
      CHECK_CONTAINS(gpulab({"reset", "transpose"}).output, "is kept in");
    }
    CHECK(gpulab({"reset", "transpose/"}).output.find("is kept in") == std::string::npos);
    CHECK(readFile("transpose/transpose.cu") == labFile("4-memory/transpose/starter.cu"));
    CHECK(readFile("transpose/transpose.cu.backup-1") == "first");
    CHECK(readFile("transpose/transpose.cu.backup-2") == "second");
  }

  TEST_CASE_FIXTURE(Student, "each call of hint reveals one more") {
    CHECK(gpulab({"hint"}).output.find("2/3") == std::string::npos);
    CHECK_CONTAINS(gpulab({"hint"}).output, "2/3");
    CHECK(gpulab({"hint", "transpose"}).output.find("2/3") == std::string::npos);
  }

  TEST_CASE_FIXTURE(Student, "start again adds labs, and keeps every edit") {
    for (const char* file : {"README.md", "compile_flags.txt", "transpose/README.md"}) write(file, "my notes");
    CHECK_CONTAINS(gpulab({"start", ".", "--lab", "hello"}).output, "Added 1 lab ");
    for (const char* file : {"README.md", "compile_flags.txt", "transpose/README.md"})
      CHECK(readFile(file) == "my notes");
    CHECK_CONTAINS(readFile("README.zh-CN.md"), "hello/README.zh-CN.md");
  }

  TEST_CASE_FIXTURE(Student, "progress of format 1 opens, and that of a later one is left alone") {
    fs::create_directories(".gpulab/progress");
    write("vector-add/vector-add.cu", "a\r\n");
    write(".gpulab/progress/vector-add.toml",
          "format = 1\never_passed = true\npassed_sources = \"e5be93190415b376\"\nhints_seen = 2\n");
    CHECK(progress() == "passed");
    CHECK_CONTAINS(gpulab({"hint", "vector-add"}).output, "3/3");
    write(".gpulab/progress/vector-add.toml", "format = 2\n");
    CHECK_CONTAINS(gpulab({"hint", "vector-add"}).errors, "a newer one may read");
    CHECK(readFile(".gpulab/progress/vector-add.toml") == "format = 2\n");
  }

  TEST_CASE_FIXTURE(Student, "a damaged progress file stops no lab, and the next pass replaces it") {
    const char* file = ".gpulab/progress/vector-add.toml";
    const std::string damages[] = {"", std::string(40, '\0'), "format = 1\never_pas", "<<<<<<< HEAD\nformat = 1\n"};
    for (const std::string& damage : damages) {
      write(file, damage);
      Ran list = gpulab({"list"});
      CHECK(list.status == 0);
      CHECK_CONTAINS(list.output, "0 of 2 passed");
      CHECK_CONTAINS(list.errors, "vector-add.toml");
    }
    CHECK(gpulab({"hint", "transpose"}).errors == "");
    CHECK(checkSum(rightSum) == 0);
    CHECK(gpulab({"list"}).errors == "");
    CHECK(progress() == "passed");
    CHECK(readFile(std::string(file) + ".backup-1") == damages[3]);
  }

  TEST_CASE_FIXTURE(Student, "a damaged record of deliveries stops nothing, and costs no edit") {
    write("vector-add/vector-add.cu", "my work");
    write(".gpulab/delivered.toml", "format = 1\nfiles = [\n  \"12");
    CHECK(progress() == "started");
    CHECK(gpulab({"submit"}).output.find("transpose/README.md") == std::string::npos);
    Ran ran = gpulab({"start", "."});
    CHECK(ran.status == 0);
    CHECK_CONTAINS(ran.output, "delivered.toml");
    CHECK(readFile("vector-add/vector-add.cu") == "my work");
    CHECK(gpulab({"start", "."}).said().find("delivered.toml") == std::string::npos);
  }

  TEST_CASE_FIXTURE(Student, "a read-only workspace can be checked, listed and watched") {
    write("vector-add/vector-add.cu", rightSum);
    ReadOnlyFolder readOnly;
    auto checked = runProcess(readOnly.obeyedBy(command({"check", "vector-add", "--backend", "sim"})));
    CHECK(checked.succeeded());
    CHECK_CONTAINS(checked.errors, "progress was not saved");
    for (const char* name : {"hint", "list"}) CHECK(runProcess(readOnly.obeyedBy(command({name}))).succeeded());
    Watching watch(readOnly.obeyedBy(command({"watch", "--backend", "sim"})));
    REQUIRE(watch.shows("vector-add passed"));
    watch.press('h');
    REQUIRE(watch.shows("1/3"));
    watch.press('q');
    CHECK(watch.status() == 0);
  }

  TEST_CASE_FIXTURE(Student, "watch checks each kind of save, and moves on") {
    const char* file = "vector-add/vector-add.cu";
    Watching watch(command({"watch", "--backend", "sim"}));
    REQUIRE(watch.shows("edit vector-add/vector-add.cu"));
    watch.press('h');
    REQUIRE(watch.shows("1/3"));

    write(file, labFile("1-first-kernels/vector-add/solution.cu", "i < n", "i > n"));  // By renaming.
    REQUIRE(watch.shows("vector-add failed"));
    // In place, and with the size and the time as they were, as on a file system with a coarse clock.
    auto time = last_write_time(fs::path(file));
    gpulab::Descriptor descriptor(open(file, O_WRONLY));
    REQUIRE(::write(descriptor.get(), rightSum.data(), rightSum.size()) > 0);
    last_write_time(fs::path(file), time);
    REQUIRE(watch.shows("1 of 2 passed"));
    REQUIRE(watch.shows("edit transpose/transpose.cu"));
    watch.press('q');
    CHECK(watch.status() == 0);
  }

  TEST_CASE_FIXTURE(Student, "files from Windows editors pass, and keep their line numbers") {
    auto fromWindows = [](const std::string& source) {
      std::string text;
      for (char letter : source) text += letter == '\n' ? "\r\n" : std::string{letter};
      return text;
    };
    CHECK(checkSum("\xef\xbb\xbf" + fromWindows(rightSum)) == 0);
    // The last of these GBK characters ends in a backslash.
    const std::string gbkComment = "// \xcf\xf2\xc1\xbf\xd5\x5c\n";
    CHECK(checkSum(fromWindows(gbkComment + rightSum)) == 0);
    CHECK(checkSum(fromWindows(gbkComment + wrongSum)) == 1);
    auto line = 2 + std::ranges::count(rightSum.substr(0, rightSum.find("if (i < n)")), '\n');
    CHECK_CONTAINS(gpulab({"check", "vector-add"}).errors, "vector-add/vector-add.cu:" + std::to_string(line));
  }

  TEST_CASE_FIXTURE(Student, "full-width punctuation is named, unless it is in a comment or a string") {
    Ran ran = run("// 注释，可以。\nconst char* text = \"你好！\";\nint main（) {\n  return 0；\n}\n");
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.errors, ":3: error: `（` is full-width punctuation; type `(`");
    CHECK_CONTAINS(ran.errors, ":4: error: `；` is full-width punctuation; type `;`");
    CHECK(ran.errors.find("`，`") == std::string::npos);
    CHECK(ran.errors.find("`！`") == std::string::npos);
    CHECK_CONTAINS(run("int x = 1\xa3\xbb\n").errors, "`；` is full-width");
    CHECK_CONTAINS(run("const char* text = \"hi”;\n").errors, "`”` is full-width");
  }

  TEST_CASE_FIXTURE(Student, "a lab about warps fails a file that assumes 32 lanes, unasked") {
    Ran ran = lab("check", "shuffle", labFile("3-warps/shuffle/solution.cu", "bit < gpuWarpSize()", "bit < 32"));
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.output, "fails at 64");
  }

  TEST_CASE_FIXTURE(Student, "a finding names the student's lines, and none of the worker's") {
    Ran ran = lab("check", "transpose",
                  labFile("4-memory/transpose/solution.cu", "if (inRow < rows && ", "if (inRow < 1 && "));
    REQUIRE(ran.report["verdict"] == "uninitialized");
    for (const auto& place : ran.report["findings"][0]["locations"]) {
      CHECK(place["file"].get<std::string>().ends_with("mine.cu"));
    }
  }

  TEST_CASE_FIXTURE(Student, "doctor describes the simulator, and accounts for each backend") {
    Ran ran = gpulab({"doctor"});
    CHECK(ran.status == 0);
    for (const char* text : {"sim: works", "clang version", "warps of 32 lanes", "cuda: ", "hip: ", "Ready"}) {
      CHECK_CONTAINS(ran.output, text);
    }
  }

  TEST_CASE_FIXTURE(Student, "bash completes commands, labs, options and choices") {
    auto complete = [&](const std::string& words) {
      auto bash = command({});
      std::string script = R"sh(gpulab() { "$0" "$@"; }; eval "$(gpulab completion bash)"; )sh";
      script += "COMP_WORDS=(gpulab " + words + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gpulab; ";
      bash.command = {"bash", "-c", script + R"(echo -n "${COMPREPLY[*]}")", GPULAB};
      return runProcess(bash).output;
    };
    CHECK(complete("wa") == "watch");
    CHECK(complete("check ''") == "vector-add transpose");
    CHECK(complete("check --seed 3 tr") == "transpose");
    CHECK(complete("check --ba") == "--backend");
    CHECK(complete("check --backend ''") == "cuda hip sim");
    CHECK(complete("explain rac") == "race");
    CHECK(complete("check transpose ''").empty());
  }

  TEST_CASE_FIXTURE(Student, "a mistyped name gets a suggestion") {
    for (const char* name : {"vectoradd", "Vector_Add", "vecotr-add", "vector", "vector-add.cu"}) {
      CHECK_CONTAINS(gpulab({"hint", name}).errors, "did you mean `vector-add`?");
    }
    CHECK_CONTAINS(gpulab({"hint", "zzz"}).errors, "`gpulab list`");
    CHECK_CONTAINS(gpulab({"wacth"}).errors, "did you mean `watch`?");
  }
}
