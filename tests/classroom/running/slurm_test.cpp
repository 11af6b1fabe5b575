// These run under with-slurm, whose MaxArraySize is 3.
#include <fmt/core.h>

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

// Sets variables until the end of a test.
class Variables {
 public:
  explicit Variables(const Environment& variables) {
    for (const auto& [name, value] : variables) {
      const char* present = std::getenv(name.c_str());
      before_[name] = present != nullptr ? std::optional<std::string>(present) : std::nullopt;
      setenv(name.c_str(), value.c_str(), 1);
    }
  }
  ~Variables() {
    for (const auto& [name, value] : before_) value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

// Limits on submitted jobs need an accounting database, so a script in front of sbatch applies one here.
struct LimitedCluster : Cluster {
  // `refuses` is a shell condition on $jobs, the size of the array, and $call, which counts the calls.
  void refuseWhen(const std::string& refuses, const std::string& reason = "QOSMaxSubmitJobPerUserLimit") {
    writeFile(desk.path() / "sbatch", fmt::format(R"sh(#!/bin/bash
[[ $* =~ --array=0-([0-9]+) ]] && jobs=$((BASH_REMATCH[1] + 1))
printf %s $jobs >>"$0.sizes"
call=$(wc -c <"$0.sizes")
if {}; then
  echo "sbatch: error: {}" >&2
  echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, ...)" >&2
  exit 1
fi
exec "$(PATH=${{PATH#*:}} command -v sbatch)" "$@"
)sh",
                                                  refuses, reason));
    permissions(desk.path() / "sbatch", std::filesystem::perms::owner_all);
  }

  // A digit for each call.
  std::string sizesTried() const { return readFile(desk.path() / "sbatch.sizes"); }

  Variables path{{{"PATH", desk.path().string() + ':' + std::getenv("PATH")}}};
};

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

  TEST_CASE_FIXTURE(Cluster, "the user's variables for squeue and sbatch neither hide the jobs nor keep them listed") {
    Environment variables = {{"SQUEUE_PARTITION", "other"}, {"SQUEUE_ACCOUNT", "none"}, {"SBATCH_WAIT", "1"}};
    SUBCASE("hidden") {}
    SUBCASE("kept") { variables = {{"SQUEUE_STATES", "all"}, {"SQUEUE_FORMAT2", "JobID"}}; }
    variables["SBATCH_TIMELIMIT"] = "17";
    Variables set(variables);
    onFirstArray = [] {
      CHECK(outputOfShell("env -i SLURM_CONF=$SLURM_CONF PATH=\"$PATH\" squeue -h -o %l") == "17:00\n");
    };
    CHECK(grade(answer(launch)).outcome.passed());
    CHECK(arrays == 1);
  }

  TEST_CASE_FIXTURE(LimitedCluster, "an array shrinks until it fits the limit on submitted jobs") {
    refuseWhen("((jobs > 1))", "AssocMaxSubmitJobLimit");
    std::vector<TaskResult> results = grade(handIn(differentAnswers(9)));
    CHECK(std::ranges::count_if(results, [](const TaskResult& result) { return result.outcome.passed(); }) == 5);
    CHECK(sizesTried() == "21");
  }

  TEST_CASE_FIXTURE(LimitedCluster, "a queue that is full for a while is waited for") {
    refuseWhen("((call < 5))");
    CHECK(grade(handIn(differentAnswers(9))).back().outcome.passed());
    CHECK(sizesTried() == "21212");
  }

  TEST_CASE_FIXTURE(LimitedCluster, "a limit that waiting cannot mend is an error that names it") {
    options.slurm.pollSeconds = 0.01;
    refuseWhen("true", "QOSMaxWallDurationPerJobLimit");
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "QOSMaxWallDurationPerJobLimit");
    CHECK(sizesTried() == "1");
    refuseWhen("true");
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "no room for even one job");
  }

  TEST_CASE_FIXTURE(LimitedCluster, "with room for one job, a task that kills its job loses no other task") {
    refuseWhen("((jobs > 1))");
    TaskRunner runner(store, options);
    std::vector<TaskId> ids;
    for (const Task& task : handIn(differentAnswers(3))) ids.push_back(runner.add(task));
    // The job's script gets its tasks from sed. This one drops the first task and all that follow it.
    writeFile(desk.path() / "sed", fmt::format("#!/bin/sh\nPATH=${{PATH#*:}}\nsed \"$@\" | sed 's/{}.*//'\n", ids[0]));
    permissions(desk.path() / "sed", std::filesystem::perms::owner_all);
    CHECK(runner.run().faults == 1);
    CHECK_CONTAINS(runner.result(ids[0]).fault, "Slurm lost this task");
    CHECK(runner.result(ids[2]).outcome.passed());
  }

  TEST_CASE_FIXTURE(Cluster, "what the cluster refuses is said in its own words") {
    options.slurm.flags = {"--partition=elsewhere"};
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "invalid partition");
    options.slurm.flags = {"--array=1-2"};
    CHECK_CONTAINS(errorOf([&] { grade(answer(launch)); }), "leave that flag out");
  }
}
