// Under --lang zh, no English sentence is left.
#include <regex>

#include "base/text/wording.h"
#include "desk.h"

namespace {

// The lines that have two plain words in a row, outside code.
std::string englishIn(const std::string& said) {
  static const std::regex code(R"(^ *\d+ \|.*|`[^`]*`|<<<.*>>>|gpulab [a-z]+|--[a-z-]+)"),
      words(R"(\b[A-Za-z][a-z]* [a-z]{2,}\b)");
  std::string english;
  for (std::string_view line : gpulab::splitLines(said)) {
    const std::string prose = std::regex_replace(std::string(line), code, "");
    if (std::regex_search(prose, words)) english += prose + '\n';
  }
  return english;
}

}  // namespace

TEST_SUITE_BEGIN("chinese");

TEST_CASE("findings are Chinese, and their kinds stay as they are") {
  Desk desk;
  for (const char* kind : {"race", "uninitialized", "missing-sync", "invalid-copy", "warp-mask"}) {
    const Ran ran = desk.run(desk.gpulab({"explain", kind, "--program", "faulty"}).output, {"--lang", "zh"});
    CHECK_CONTAINS(ran.errors, std::string("错误[") + kind + "]：");
    CHECK_CONTAINS(ran.errors, "建议：");
    CHECK(englishIn(ran.errors) == "");
    CHECK(ran.report["findings"][0]["kind"] == kind);
    CHECK(ran.report["findings"][0]["severity"] == "error");
  }
}

TEST_CASE("a lab's verdict is Chinese") {
  Desk desk;
  const Ran ran = desk.lab("check", "vector-add", labFile("1-first-kernels/vector-add/solution.cu", "] + b[", "] - b["),
                           {"--lang", "zh"});
  CHECK_CONTAINS(ran.output, "vector-add 未通过（wrong-output）");
  CHECK_CONTAINS(ran.output, "应为");
  CHECK(englishIn(ran.said()) == "");
}

TEST_CASE("a profile and its page are Chinese") {
  Desk desk;
  Desk::write("mine.cu", labFile("4-memory/transpose/solution.cu"));
  const Ran ran = desk.gpulab({"profile", "transpose", "mine.cu", "--html", "page.html", "--lang", "zh"});
  CHECK_CONTAINS(ran.output, "没有存储体冲突");
  CHECK(englishIn(ran.said()) == "");
  CHECK_CONTAINS(gpulab::readFile("page.html"), "<html lang='zh'>");
  CHECK_CONTAINS(gpulab::readFile("page.html"), "<h2>术语</h2>");
}

TEST_CASE("help and usage errors are Chinese") {
  Desk desk;
  const std::vector<std::vector<std::string>> commands = {
      {"--help"}, {"check", "--help"}, {"reset"}, {"list", "extra"}, {"check", "--seed"}, {"check", "--seed", "x"}};
  for (std::vector<std::string> words : commands) {
    CHECK(englishIn(desk.gpulab(words).said()) != "");
    words.insert(words.begin(), {"--lang", "zh"});
    CHECK(englishIn(desk.gpulab(words).said()) == "");
  }
}

TEST_CASE("verify holds in Chinese, although a mistake's `says` is English") {
  CHECK(Desk().gpulab({"verify", "vector-add", "--backend", "sim", "--warp-size", "32", "--lang", "zh"}).status == 0);
}

TEST_SUITE_END();
