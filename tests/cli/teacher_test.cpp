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
    Ran verified = gpulab({"verify", "私人 labs/triple/", "--backend", "sim"});
    CHECK(verified.status == 0);
    for (const char* part :
         {"README.md is", "README.zh-CN.md is", "`title.en` in lab.toml is", "`title.zh` in lab.toml is"}) {
      CHECK_CONTAINS(verified.output, std::string("warning: ") + part + " still that of the template");
    }
    CHECK_CONTAINS(verified.output, "warning: the `zh` hints in lab.toml are still those of the template");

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

  TEST_CASE_FIXTURE(Teacher, "verify fails a lab whose task has changed and whose handout has not") {
    REQUIRE(gpulab({"new-lab", "first-name"}).status == 0);
    std::filesystem::rename("first-name", "negate");
    replaceIn("negate/test.cpp", "double(factor)", "-double(factor)");
    replaceIn("negate/solution.cu", "= factor", "= -factor");
    replaceIn("negate/README.md", "# Scale a vector\n", "\xef\xbb\xbf# Negate\r\n");
    const std::vector<std::string> verify = {"verify", "negate", "--backend", "sim", "--warp-size", "32"};
    Ran ran = gpulab(verify);
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.output, "FAIL  README.md is still that of the template");
    CHECK_CONTAINS(ran.output, "FAIL  README.zh-CN.md is still that of the template");

    replaceIn("negate/README.md", "times 10", "times -10");
    std::filesystem::remove("negate/README.zh-CN.md");
    ran = gpulab(verify);
    CHECK(ran.status == 0);
    CHECK(ran.output.find("README") == std::string::npos);
  }

  TEST_CASE_FIXTURE(Teacher, "a copy is compared with the lab that it was copied from") {
    auto verified = [&](const char* lab) {
      return gpulab({"verify", lab, "--backend", "sim", "--warp-size", "32"}).output;
    };
    REQUIRE(gpulab({"new-lab", "sum", "--from", "vector-add"}).status == 0);
    CHECK_CONTAINS(verified("sum"), "warning: README.md is still that of the lab vector-add");
    write("sum/README.md", "# Sums\n\nAdd two vectors.\n");
    REQUIRE(gpulab({"new-lab", "difference", "--from", "./sum"}).status == 0);
    replaceIn("difference/test.cpp", "+ b[", "- b[");
    std::string output = verified("difference");
    CHECK_CONTAINS(output, "FAIL  README.md is still that of the lab sum");
    CHECK_CONTAINS(output, "FAIL  README.zh-CN.md is still that of the lab");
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
