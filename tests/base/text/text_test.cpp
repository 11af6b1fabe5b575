#include <doctest/doctest.h>

#include "base/text/date_words.h"
#include "base/text/unicode.h"
#include "base/text/words.h"

using namespace gpulab;

namespace {

void checkRoundTrip(const std::string& text, const Encoding& encoding) {
  INFO(text, " in ", encoding.name);
  std::string bytes = encodeText(text, encoding);
  std::optional<DecodedText> decoded = decodeText(bytes);
  REQUIRE(decoded);
  CHECK(decoded->utf8 == text);
  CHECK(encodeText(decoded->utf8, decoded->encoding) == bytes);
}

}  // namespace

// The charset detectors of ICU, uchardet and enca each misread some of these.
TEST_CASE("a file with one name that is not ASCII is read in each encoding") {
  for (const std::string name : {"张三", "刘芳", "陈静", "欧阳修", "林喆", "王玥", "作业誠"}) {
    checkRoundTrip(name, {"GB18030"});
    for (const Encoding& encoding : {Encoding{},
                                     {"GB18030"},
                                     {"UTF-8", "\uFEFF"},
                                     {"UTF-16LE"},
                                     {"UTF-16BE"},
                                     {"UTF-16LE", "\xff\xfe"},
                                     {"UTF-16BE", "\xfe\xff"}}) {
      checkRoundTrip("id,name\n1," + name + '\n', encoding);
    }
  }
  for (const std::string name : {"José", "Müller", "O’Neil", "Søren"}) {
    checkRoundTrip("id,name\n1," + name + '\n', {"WINDOWS-1252"});
  }
  CHECK(!decodeText(std::string("\x7f\0\0\0\0\0", 6)));
}

TEST_CASE("a stray byte in a source file spoils only itself") {
  CHECK(decodeSource("\uFEFFint a;") == "int a;");
  CHECK(decodeSource("// f\xFCr") == "// f\uFFFDr");
  CHECK(decodeSource(encodeText("// 作业", {"GB18030"})) == "// 作业");
}

TEST_CASE("names compare equal in any script's letter case, and however an accent is written") {
  CHECK(squeezed("ŁUKASZ Żak") == squeezed("łukasz-żak"));
  CHECK(squeezed("ИВАНОВ") == squeezed("иванов"));
  CHECK(squeezed("Jose\u0301") == squeezed("JOSÉ"));
  CHECK(squeezed("学号（ＩＤ）") == "学号id");
  CHECK(stripped("\u3000\u202F a b\u200B\r\n") == "a b");
  CHECK(stripped(" ").empty());
}

TEST_CASE("width is counted in a terminal's columns") {
  CHECK(displayWidth("a张é") == 4);
  CHECK(displayWidth("e\u0301（✅") == 5);
  CHECK(printable("a\u202Eb\x1b") == "a\uFFFDb\uFFFD");
}

TEST_CASE("a month is known by its name in any language") {
  const std::pair<const char*, int> names[] = {{"Oct", 10},
                                               {"Mar", 3},
                                               {"Sept", 9},
                                               {"out.", 10},
                                               {"mar., oct.", 10},
                                               {"März", 3},
                                               {"Mrz", 0},
                                               {"août", 8},
                                               {"mars", 3},
                                               {"de maio de", 5},
                                               {"октября", 10},
                                               {"d’octubre", 10},
                                               {"listopad", 0},
                                               {"Thursday", 0},
                                               {"četvrtak, listopad", 10},
                                               {"dic", 12},
                                               {"czwartek listopad", 11}};
  for (const auto& each : names)
    CHECK_MESSAGE(monthNamedIn(each.first).value_or(0) == each.second, std::string(each.first));
}
