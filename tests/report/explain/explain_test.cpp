#include "report/explain/explain.h"

#include "base/text/unicode.h"
#include "base/text/wording.h"
#include "report/support.h"

using namespace gpulab;
using namespace gpulab::report;

TEST_CASE("every kind has a text, an example and a fix that fit a terminal") {
  for (const char* kind :
       {"out-of-bounds", "race", "barrier-divergence", "uninitialized", "misaligned", "host-pointer-on-device",
        "device-pointer-on-host", "use-after-free", "invalid-free", "invalid-launch", "invalid-copy", "missing-sync",
        "warp-mask", "hang", "leak", "unsupported", "assertion", "invalid-call", "wrong-device"}) {
    INFO(std::string(kind));
    const Topic topic = findTopic(kind).value();
    CHECK(topic.faultyProgram() != topic.fixedProgram());
    const std::string text = topicText(topic, {}) + topicListText(allTopics(), {});
    CHECK(has(text, "    int main() {\n"));
    CHECK((has(text, "\n  + ") || has(text, "\n  - ")));
    for (const std::string_view line : splitLines(text)) CHECK(displayWidth(line) <= terminalWidth);
  }
}

TEST_CASE("a fix shows its change with one line around it") {
  const Topic topic{"t", "s", {"{fix}"}, " a\n b\n-c\n+d\n e\n f\n g\n+h\n"};
  CHECK(topic.faultyProgram() == "a\nb\nc\ne\nf\ng\n");
  CHECK(topic.fixedProgram() == "a\nb\nd\ne\nf\ng\nh\n");
  CHECK(topicText(topic, {}) == "t: s\n\n    b\n  - c\n  + d\n    e\n    ...\n    g\n  + h\n");
}

TEST_CASE("an untranslated topic comes in English") {
  CHECK(findTopic("race", "tlh").value().summary == findTopic("race").value().summary);
}

TEST_CASE("a mistyped name gets the nearest") {
  CHECK(nearestTopic("uninitialised") == "uninitialized");
  CHECK(nearestTopic("OUT_OF_BOUNDS") == "out-of-bounds");
  CHECK(nearestTopic("rcae") == "race");
  CHECK(nearestTopic("barrier") == "barrier-divergence");
  CHECK(nearestTopic("error[race]") == "race");
  CHECK_FALSE(nearestTopic("elephant"));
}
