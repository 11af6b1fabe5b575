// The commands that run no code, and calls that are wrong.
#include "desk.h"

using gpulab::readFile;

TEST_SUITE("usage") {
  TEST_CASE_FIXTURE(Desk, "list gives the labs in order") {
    auto labs = nlohmann::json::parse(gpulab({"list", "--json"}).output);
    CHECK(labs[0]["name"] == "hello");
    CHECK(labs[0]["chapter"] == "first kernels");
    CHECK_CONTAINS(gpulab({"list", "--lang", "zh"}).output, "向量加法");
  }

  TEST_CASE_FIXTURE(Desk, "hints come one by one, in the locale's language") {
    CHECK(gpulab({"hint", "hello"}).output.find("2/3") == std::string::npos);
    CHECK_CONTAINS(gpulab({"hint", "hello", "--level", "3"}).output, "3/3: The number is");
    auto chinese = command({"hint", "hello"});
    chinese.environment["LC_ALL"] = "zh_CN.UTF-8";
    CHECK_CONTAINS(runProcess(chinese).output, "核函数");
  }

  TEST_CASE_FIXTURE(Desk, "start gives starters and no solution, and never replaces an edit") {
    REQUIRE(gpulab({"start", "我的 labs"}).status == 0);
    CHECK(readFile("我的 labs/hello/hello.cu") == labFile("1-first-kernels/hello/starter.cu"));
    CHECK(!std::filesystem::exists("我的 labs/hello/solution.cu"));
    write("我的 labs/hello/hello.cu", "my work");
    std::filesystem::remove_all("我的 labs/transpose");
    CHECK_CONTAINS(gpulab({"start", "我的 labs"}).output, "Added 1 lab ");
    CHECK(readFile("我的 labs/hello/hello.cu") == "my work");
  }

  TEST_CASE_FIXTURE(Desk, "a wrong call exits with 2 and says what to do") {
    write("mine.cu", "my work");
    const std::vector<std::pair<std::vector<std::string>, std::string>> calls = {
        {{}, "Usage"},
        {{"chekc"}, "chekc"},
        {{"check"}, "gpulab start DIR"},
        {{"check", "helo"}, "did you mean `hello`?"},
        {{"check", "hello"}, "there is no hello.cu"},
        {{"check", "hello", "absent.cu"}, "cannot read absent.cu"},
        {{"check", "hello", "."}, "is a folder"},
        {{"check", "hello", "mine.cu", "--backend", "metal"}, "cuda|hip|sim"},
        {{"check", "hello", "mine.cu", "--warp-size", "48"}, "32|64"},
        {{"check", "hello", "mine.cu", "--timeout", "-1"}, "is not a number from"},
        {{"check", "hello", "mine.cu", "--backend", "cuda", "--warp-size", "64"}, "are the simulator's"},
        {{"check", "hello", "mine.cu", "--report", "mine.cu"}, "will not be replaced"},
        {{"run", "mine.cu", "--report", "absent/report.json"}, "there is no folder"},
        {{"start", "mine.cu"}, "cannot make the folder"}};
    for (const auto& [words, message] : calls) {
      Ran ran = gpulab(words);
      CHECK_CONTAINS(ran.errors, message);
      CHECK(ran.status == 2);
    }
    CHECK(readFile("mine.cu") == "my work");
  }
}
