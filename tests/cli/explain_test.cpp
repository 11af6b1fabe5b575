#include "report/explain/explain.h"

#include "desk.h"

TEST_SUITE("usage") {
  TEST_CASE_FIXTURE(Desk, "explain lists the kinds, shows one, and suggests a near name") {
    CHECK_CONTAINS(gpulab({"explain"}).output, "\n  missing-sync ");

    Ran race = gpulab({"explain", "race"});
    CHECK(race.status == 0);
    CHECK_CONTAINS(race.output, "  +   __syncthreads();\n");

    Ran mistyped = gpulab({"explain", "uninitialised"});
    CHECK(mistyped.status == 2);
    CHECK_CONTAINS(mistyped.errors, "did you mean `uninitialized`?");
    CHECK_CONTAINS(gpulab({"explain", "elephant"}).errors, "`gpulab explain` lists them");
    CHECK(gpulab({"explain", "--program", "fixed"}).status == 2);
  }
}

TEST_SUITE("explain") {
  TEST_CASE_FIXTURE(Desk, "each example gives its finding and no other, and each fix gives none") {
    const std::vector<gpulab::report::Topic> topics = gpulab::report::allTopics();
    REQUIRE(!topics.empty());
    for (const gpulab::report::Topic& topic : topics) {
      INFO(topic.name);
      const auto runProgram = [&](const char* which) {
        write("example.cu", gpulab({"explain", topic.name, "--program", which}).output);
        return gpulab({"run", "example.cu", "--devices", "2", "--max-steps", "1e6", "--report", "report.json"});
      };

      Ran faulty = runProgram("faulty");
      CHECK(faulty.status == (topic.name == "leak" ? 0 : topic.name == "unsupported" ? 2 : 1));
      CHECK_CONTAINS(faulty.errors, "see `gpulab explain " + topic.name + "`");
      CHECK_CONTAINS(faulty.errors, "--> example.cu:");
      for (const auto& finding : faulty.report["findings"]) CHECK_MESSAGE(finding["kind"] == topic.name, faulty.errors);

      Ran fixed = runProgram("fixed");
      CHECK(fixed.status == 0);
      CHECK(fixed.errors == "");
    }
  }
}
