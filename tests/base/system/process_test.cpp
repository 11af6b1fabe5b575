#include "base/system/process.h"

#include "support/checks.h"

using namespace gpulab;

TEST_CASE("arguments and variables stay text") {
  std::string text = "a 'b' \"c\" $(d) `e` 课程 -f";
  Finished finished =
      runProcess({.command = {"sh", "-c", R"(printf %s "$1"; printf %s "$TEXT" >&2; exit 3)", "sh", text},
                  .environment = {{"TEXT", text}}});
  CHECK(finished.output == text);
  CHECK(finished.errors == text);
  CHECK(finished.exit->describe().text() == "exited with status 3");
}

TEST_CASE("a flood of output neither blocks the deadline nor fills memory") {
  Finished finished = runProcess({.command = {"yes"}, .outputLimit = 1000}, secondsFromNow(0.3));
  CHECK(!finished.exit);
  CHECK(finished.output.size() <= 1000);
}

TEST_CASE("a process that leaves a child holding its output still ends") {
  Finished finished = runProcess({.command = {"sh", "-c", "sleep 600 & echo done"}}, secondsFromNow(300));
  CHECK(finished.succeeded());
  CHECK(finished.output == "done\n");
}

TEST_CASE("a missing program is named") {
  CHECK_CONTAINS(errorOf([] { runProcess({.command = {"/no/such/program"}}); }), "cannot run /no/such/program");
}
