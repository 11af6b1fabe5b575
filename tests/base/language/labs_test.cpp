// Every lab of the course is complete in both languages.
#include "arguments.h"
#include "base/system/files.h"
#include "base/system/process.h"
#include "base/text/wording.h"
#include "course/catalogue/catalogue.h"
#include "support/checks.h"

using namespace gpulab;

namespace {

bool isInBothLanguages(const Text& text) { return !text.en.empty() && !text.zh.empty() && text.en != text.zh; }

void checkHandout(const Path& file, const std::vector<std::string>& headings) {
  INFO(file.string());
  const std::string text = readFile(file);
  size_t position = 0;
  for (const std::string& heading : headings) {
    position = text.find("\n## " + heading + '\n', position);
    CHECK_MESSAGE(position != std::string::npos, heading);
  }
  // A diagram is a block with no language, so it opens as well as closes with a bare fence.
  bool isOpen = false, hasDiagram = false;
  for (std::string_view line : splitLines(text)) {
    if (!line.starts_with("```")) continue;
    hasDiagram = hasDiagram || (!isOpen && line == "```");
    isOpen = !isOpen;
  }
  CHECK(hasDiagram);
}

// Returns the names of the test's cases and benchmarks, and its format strings.
std::set<std::string> messagesOf(const Path& test) {
  Finished finished =
      runProcess({.command = {"xgettext", "--from-code=UTF-8", "--no-wrap", "--output=-", "--keyword",
                              "--keyword=TEST_CASE", "--keyword=BENCHMARK", "--keyword=SIMULATED_BENCHMARK",
                              "--keyword=FAIL_BECAUSE", "--keyword=CHECK_LIMIT:3", "--keyword=phrase", "--keyword=tr",
                              "--keyword=translatable", "--stringtable-output", test}});
  REQUIRE(finished.succeeded());
  static const std::regex entry(R"re("(.+)" = ".*";)re"), lineBreak(R"(\\n)"), escape(R"(\\(.))");
  std::set<std::string> messages;
  for (std::string_view line : splitLines(finished.output)) {
    std::cmatch match;
    if (!std::regex_match(line.begin(), line.end(), match, entry) || line.starts_with("\"\"")) continue;
    messages.insert(std::regex_replace(std::regex_replace(match.str(1), lineBreak, "\n"), escape, "$1"));
  }
  return messages;
}

}  // namespace

TEST_CASE("a lab's title, hints, limits and handouts are in both languages") {
  for (const course::Lab& lab : course::loadCourse(LABS_FOLDER)) {
    INFO(lab.name);
    CHECK(isInBothLanguages(lab.chapter));
    CHECK(isInBothLanguages(lab.title));
    CHECK(lab.hints.size() == 3);
    for (const Text& hint : lab.hints) CHECK(isInBothLanguages(hint));
    for (const course::Limit& limit : lab.limits) CHECK_MESSAGE(isInBothLanguages(limit.why), limit.name);
    for (const course::Epilogue& epilogue : lab.epilogues) CHECK(isInBothLanguages(epilogue.needs));
    for (const auto& entry : lab.messages) CHECK_SAME_ARGUMENTS(entry.first, entry.second);
    checkHandout(lab.folder / "README.md", {"The idea", "The task", "Check it", "Try next", "On AMD"});
    checkHandout(lab.folder / "README.zh-CN.md", {"原理", "任务", "检查", "继续尝试", "在 AMD 上"});
  }
}

TEST_CASE("[messages.zh] has all that a lab's test says, and nothing else" * doctest::test_suite("gettext")) {
  for (const course::Lab& lab : course::loadCourse(LABS_FOLDER)) {
    INFO(lab.name);
    std::set<std::string> said = messagesOf(lab.folder / "test.cpp");
    CHECK(!said.empty());
    for (const course::Baseline& baseline : lab.baselines) {
      if (baseline.name.find(' ') != std::string::npos) said.insert(baseline.name);  // Not a function or a library.
    }
    for (const std::string& message : said) {
      const bool isOnlySizes = message.find_first_not_of("0123456789 x") == std::string::npos;
      if (!isOnlySizes) CHECK_MESSAGE(lab.messages.contains(message), "missing: ", message);
    }
    for (const auto& entry : lab.messages) CHECK_MESSAGE(said.contains(entry.first), "stale: ", entry.first);
  }
}
