// These run under with-slurm, whose MaxArraySize is 3.
#include "classroom.h"

namespace {

struct Cluster : Classroom {
  Cluster() {
    store = desk.path() / "a store, 100% odd";
    options.slurm = {
        .enabled = true, .flags = {"--partition=grading", "--comment=two words"}, .throttle = 2, .pollSeconds = 0.2};
    options.onNews = [&](const std::string& line) {
      if (line.find("job array") != std::string::npos && arrays++ == 0 && onFirstArray) onFirstArray();
    };
  }

  int arrays = 0;
  std::function<void()> onFirstArray;
};

std::string outputOfShell(const std::string& script) {
  Finished finished = runProcess({.command = {"bash", "-ec", script}});
  REQUIRE_MESSAGE(finished.succeeded(), finished.errors);
  return finished.output;
}

}  // namespace

TEST_SUITE("slurm") {
  TEST_CASE_FIXTURE(Cluster, "a job that is cancelled is made up for, and the results are those of a local run") {
    std::vector<std::string> sources = differentAnswers(5);
    onFirstArray = [] {
      CHECK(outputOfShell("squeue -h -o '%P, %k'") == "grading, two words\n");
      outputOfShell("until squeue -h -t running | grep .; do sleep 0.05; done; scancel $(squeue -h -o %i)");
    };
    std::vector<TaskResult> results = grade(handIn(sources));
    CHECK(arrays == 2);
    CHECK_CONTAINS(outputOfShell("scontrol show jobs"), "ArrayTaskId=2 ArrayTaskThrottle=2");

    Classroom local;
    CHECK(textsOf(results) == textsOf(local.grade(local.handIn(sources))));
  }

  TEST_CASE_FIXTURE(Cluster, "a second run waits for the array that the first has left") {
    Task task = handIn(answer(launch));
    options.slurm.flags.emplace_back("--begin=now+2");
    onFirstArray = [] { throw std::runtime_error("the connection was lost"); };
    CHECK(errorOf([&] { grade({task}); }) == "the connection was lost");
    CHECK(grade({task})[0].outcome.passed());
    CHECK(arrays == 1);
  }

  TEST_CASE_FIXTURE(Cluster, "what the cluster refuses is said in its own words") {
    options.slurm.flags = {"--partition=elsewhere"};
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "invalid partition");
    options.slurm.flags = {"--array=1-2"};
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "leave that flag out");
  }
}
