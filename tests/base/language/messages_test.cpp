#include <nlohmann/json.hpp>

#include "arguments.h"
#include "base/language/language_scope.h"
#include "schema/phrase_json.h"
#include "support/checks.h"

using namespace gpulab;

TEST_CASE("each translation uses exactly the arguments of its format, and ends its line if that does") {
  REQUIRE(chineseTranslations().size() > 500);
  for (const auto& entry : chineseTranslations()) {
    if (entry.first.empty()) continue;  // A file's header.
    CHECK_SAME_ARGUMENTS(entry.first, entry.second);
    CHECK_MESSAGE(entry.first.ends_with('\n') == entry.second.ends_with('\n'), entry.first);
  }
}

TEST_CASE("Chinese has a space beside a name, and none between its own words") {
  LanguageScope chinese("zh");
  CHECK(tr("{} waits here", tr("thread {}", 3)) == "线程 3 在这里等待");
  CHECK(tr("{} waits here", "线程") == "线程在这里等待");
  CHECK(tr("cannot write {}: {}", "我的 作业.cu", "x") == "无法写入我的 作业.cu：x");
}

TEST_CASE("a count has a plural in English, and a measure word in Chinese") {
  LanguageScope english("en");
  CHECK(trCount("1", "launch") == "1 launch");
  CHECK(trCount("2", "launch") == "2 launches");
  CHECK(trCount("1,024", "sector") == "1,024 sectors");
  LanguageScope chinese("zh");
  CHECK(trCount("2", "launch") == "2 次启动");
  CHECK(trCount("2", "untranslated thing") == "2 untranslated things");
}

TEST_CASE("a phrase keeps its parts, and takes a language when it is shown") {
  const Phrase message =
      phrase("the program never frees {} ({})", countOf(1, "buffer"), countOf(12, "byte")) + " {verbatim}";
  const auto stored = nlohmann::json::parse(nlohmann::json(message).dump()).get<Phrase>();
  CHECK(stored.text() == "the program never frees 1 buffer (12 bytes) {verbatim}");
  LanguageScope chinese("zh");
  CHECK(stored.text() == tr("the program never frees {} ({})", "1 个缓冲区", "12 字节") + " {verbatim}");
  CHECK(phraseInBothLanguages("a {brace}", "一个 {括号}").text() == "一个 {括号}");
}
