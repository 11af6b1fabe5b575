// A teacher's own lab, outside the course.
#include "desk.h"

namespace {

class Teacher : public Desk {
 public:
  Teacher() { setenv("XDG_CACHE_HOME", cache_.path().c_str(), 1); }

 private:
  gpulab::ScratchFolder cache_;
};

}  // namespace

TEST_SUITE("teacher") {
  using gpulab::readFile;

  TEST_CASE_FIXTURE(Teacher, "a new lab proves itself, and reaches students without its solution") {
    REQUIRE(gpulab({"new-lab", "私人 labs/triple"}).status == 0);
    CHECK_CONTAINS(readFile("私人 labs/triple/README.md"), "gpulab check triple");
    CHECK(gpulab({"verify", "私人 labs/triple/", "--backend", "sim"}).status == 0);

    write("私人 labs/triple/notes.h", "// the answer");
    REQUIRE(gpulab({"start", "student", "--lab", "私人 labs/triple"}).status == 0);
    for (const auto& entry : std::filesystem::recursive_directory_iterator("student")) {
      if (!entry.is_regular_file()) continue;
      CHECK(readFile(entry).find("scaleKernel") == std::string::npos);
      CHECK(readFile(entry).find("the answer") == std::string::npos);
    }
    std::filesystem::current_path("student");
    CHECK(gpulab({"check", "--backend", "sim"}).status == 1);
    write("triple/triple.cu", readFile("../私人 labs/triple/solution.cu"));
    CHECK(gpulab({"check", "triple", "--backend", "sim"}).status == 0);
    CHECK_CONTAINS(gpulab({"solution", "triple"}).errors, "ask your teacher");
  }

  TEST_CASE_FIXTURE(Teacher, "a variant is judged by its own test, as soon as that changes") {
    REQUIRE(gpulab({"new-lab", "turn", "--from", "transpose"}).status == 0);
    const std::vector<std::string> check = {"check", "turn", "turn/solution.cu", "--backend", "sim"};
    CHECK(gpulab(check).status == 0);
    write("turn/test.cpp", labFile("4-memory/transpose/test.cpp", "return in(", "return -in("));
    CHECK(gpulab(check).status == 1);
    write("turn/test.cpp", "not C++");
    Ran broken = gpulab(check);
    CHECK(broken.status == 2);
    CHECK_CONTAINS(broken.errors, "test.cpp:1");
  }

  TEST_CASE_FIXTURE(Teacher, "new-lab replaces nothing, and refuses names that would confuse") {
    std::filesystem::create_directory("mine");
    write("mine/test.cpp", "my work");
    CHECK_CONTAINS(gpulab({"new-lab", "mine"}).errors, "is already there");
    CHECK(readFile("mine/test.cpp") == "my work");
    CHECK_CONTAINS(gpulab({"new-lab", "transpose"}).errors, "already has a lab");
    CHECK_CONTAINS(gpulab({"new-lab", "a b"}).errors, "cannot be a lab's name");
  }
}
