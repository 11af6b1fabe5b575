// What is run, what is kept, and what a student is told.
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <set>

#include "base/language/language_scope.h"
#include "base/system/installation.h"
#include "base/system/process_group.h"
#include "classroom.h"
#include "classroom/running/digest.h"
#include "classroom/running/formats.h"
#include "sandbox/surroundings.h"

namespace {

namespace fs = std::filesystem;

std::map<Path, fs::file_time_type> storedResults(const Path& store) {
  std::map<Path, fs::file_time_type> times;
  for (const auto& entry : fs::directory_iterator(store / "results")) {
    if (entry.path().extension() == ".jsonl") times[entry.path()] = entry.last_write_time();
  }
  return times;
}

// Checks that grading resumes after an interrupted run, and grades nothing twice.
void checkResumes(Classroom& room, const std::vector<Task>& tasks) {
  auto before = storedResults(room.store);
  REQUIRE(!before.empty());
  REQUIRE(before.size() < tasks.size());
  std::vector<TaskResult> results = room.grade(tasks);
  CHECK(room.summary.reused == before.size());
  CHECK(room.summary.ran == tasks.size() - before.size());
  for (const auto& [file, time] : before) CHECK(last_write_time(file) == time);
  for (size_t i = 0; i < results.size(); ++i)
    CHECK(results[i].outcome.verdict == (i % 2 ? Verdict::outOfBounds : Verdict::passed));
}

// A small disk that only this process and its children see.
class SmallDisk {
 public:
  explicit SmallDisk(const Path& folder) : folder_(folder) {
    makeFolder(folder);
    if (mount("small", folder.c_str(), "tmpfs", 0, "size=48m") != 0) skipTest("only root can mount a disk to fill");
  }
  ~SmallDisk() { umount2(folder_.c_str(), MNT_DETACH); }

  void fill() const { runProcess({.command = {"cp", "/dev/zero", folder_ / "filler"}}); }
  void makeRoom() const { remove(folder_ / "filler"); }

 private:
  Path folder_;
};

void checkSurvivesFullDisk(Classroom& room, const SmallDisk& disk, const std::string& message) {
  std::vector<Task> tasks = room.handIn(differentAnswers(2));
  room.options.jobs = 1;
  room.options.onProgress = [&](std::size_t, std::size_t) { disk.fill(); };
  std::string error = errorOf([&] { room.grade(tasks); });
  CHECK_CONTAINS(error, message);
  CHECK_CONTAINS(error, "is kept");
  disk.makeRoom();
  room.options.onProgress = nullptr;
  checkResumes(room, tasks);
}

void keepMountsPrivate() {
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
    skipTest("only root can mount a disk to fill");
  }
}

}  // namespace

TEST_SUITE("runner") {
  TEST_CASE_FIXTURE(Classroom, "equal files run once, a regrade runs nothing, and a damaged result is made again") {
    std::string source = differentAnswers(2)[1];
    std::vector<TaskResult> first = grade(handIn({source, source}));
    CHECK(summary.ran == 1);
    const report::Location& place = first[1].outcome.simulator.findings().at(0).locations.at(0);
    CHECK(place.file == "triple.cu");
    CHECK(place.line == 6);

    grade(source);
    CHECK(summary.ran == 0);
    CHECK(summary.reused == 1);

    resize_file(storedResults(store).begin()->first, 500);
    CHECK(textsOf({grade(source)}) == textsOf({first[0]}));
    CHECK(summary.ran == 1);
  }

  TEST_CASE_FIXTURE(Classroom, "a task is new if anything changes that its result depends on, and only then") {
    TaskRunner runner(store, options);
    const Task usual = handIn(answer(launch));
    std::set<TaskId> ids = {runner.add(usual)};
    auto isNew = [&](const std::function<void(Task&)>& change) {
      Task task = handIn(answer(launch));
      change(task);
      return ids.insert(runner.add(task)).second;
    };
    CHECK(!isNew([](Task& task) { writeFile(task.folder / "lab.h", "theirs is replaced"); }));
    CHECK(!isNew([&](Task& task) { create_symlink(lab.folder / "solution.cu", task.folder / "link.h"); }));
    CHECK(isNew([](Task& task) { writeFile(task.folder / "triple.cu", ""); }));
    CHECK(isNew([](Task& task) { writeFile(task.folder / "mine.h", "1"); }));
    CHECK(isNew([](Task& task) { writeFile(task.folder / "mine.h", "2"); }));
    CHECK(isNew([](Task& task) { ++task.seed; }));
    CHECK(isNew([](Task& task) { task.target.warpSize = 64; }));
    CHECK(isNew([](Task& task) { task.target.noChecks = true; }));
    CHECK(!isNew([](Task& task) { task.language = "zh"; }));

    for (const char* file :
         {"bin/gpulab", "lib/gpulab/sandbox", "lib/gpulab/libgpulab_judge.so", "lib/gpulab/sim/compile"}) {
      makeFolder((desk.path() / file).parent_path());
      writeFile(desk.path() / file, "");
    }
    std::string before = digestOfGpulab(desk.path());
    writeFile(desk.path() / "lib/gpulab/sim/compile", "newer");
    CHECK(digestOfGpulab(desk.path()) != before);
  }

  TEST_CASE_FIXTURE(Classroom, "a task is new if the compiler's version changes") {
    const Task task = handIn(answer(launch));
    const TaskId usual = TaskRunner(store, options).add(task);
    const Path clang = desk.path() / "clang++";
    writeFile(clang, "#!/bin/sh\necho clang version 99\n");
    permissions(clang, fs::perms::owner_all);
    setenv("GPULAB_CLANG", clang.c_str(), 1);
    CHECK(TaskRunner(store, options).add(task) != usual);
    unsetenv("GPULAB_CLANG");
  }

  TEST_CASE("the sandbox gets the GPU's settings, and no other variable") {
    for (const char* name : {"HSA_XNACK", "HSA_OVERRIDE_GFX_VERSION_1", "GPU_DEVICE_ORDINAL", "GPU_CLOUD_TOKEN"}) {
      setenv(name, "1", 1);
      const bool isSetting = name != std::string("GPU_CLOUD_TOKEN");
      CHECK_MESSAGE(sandbox::inheritedEnvironment({}).contains(name) == isSetting, name);
      unsetenv(name);
    }
  }

  TEST_CASE_FIXTURE(Classroom, "a stored result is shown in any language") {
    Task task = handIn(answer("tripleKernel<<<n / 256 + 1, 256>>>(in, out, n + 1);"));
    task.language = "zh";
    const course::Outcome outcome = grade(std::vector{task})[0].outcome;
    const Phrase said = outcome.cases.at(0).message + outcome.simulator.findings().at(0).help;
    CHECK(std::ranges::all_of(said.text(), isascii));
    LanguageScope chinese("zh");
    CHECK_CONTAINS(said, "模拟器");
  }

  TEST_CASE("a result of format 1 opens") {
    std::string text = readFile(SOURCE_FOLDER "/tests/classroom/running/result-format-1.jsonl");
    const std::string timed = R"({"name":"f","medianMilliseconds":2,"spread":0,"runs":9,"verifiedRuns":5,)"
                              R"("bytesPerSecond":1,"flopsPerSecond":0})",
                      list = R"("benchmarks":[)";
    text.insert(text.find(list) + list.size(),
                R"({"name":"large","measured":)" + timed + R"(,"baseline":)" + timed + "}");
    const std::optional<TaskResult> result = parseResult(text);
    REQUIRE(result);
    CHECK(result->outcome.benchmarks.at(0).wholeSpeedRatio == 1);
    CHECK(result->outcome.verdict == Verdict::race);
    CHECK(result->outcome.cases.size() == 2);
    CHECK_CONTAINS(result->outcome.cases.at(0).message, "two threads");
    CHECK(result->outcome.cases.at(0).calls.at(0).inputBytes > 0);
    CHECK(result->outcome.simulator.findings().at(0).locations.at(0).file == "transpose.cu");
  }

  TEST_CASE_FIXTURE(Classroom, "a lab that changes under a waiting task gives a fault, and then a new task") {
    makeFolder(desk.path() / "own");
    copy(lab.folder, desk.path() / "own/triple");
    lab = course::openLab(desk.path() / "own/triple");
    Task task = handIn(answer(launch));
    TaskId id;
    {
      TaskRunner runner(store, options);
      id = runner.add(task);
      std::ofstream(lab.folder / "lab.toml", std::ios::app) << "[limits.work-is-shared]\nenabled = false\n";
      CHECK(runner.run().faults == 1);
      CHECK_CONTAINS(runner.result(id).fault, "was changed");
    }
    CHECK(TaskRunner(store, options).add(task) != id);
  }

  TEST_CASE_FIXTURE(Classroom, "a temporary folder that is closed to other users is no obstacle") {
    setenv("TMPDIR", desk.path().c_str(), 1);
    CHECK(grade(answer(launch)).outcome.passed());
    unsetenv("TMPDIR");
  }

  TEST_CASE_FIXTURE(Classroom, "one folder has one runner at a time") {
    TaskRunner first(store, options);
    CHECK_CONTAINS(errorOf([&] { TaskRunner(store, options); }), "another gpulab is grading");
  }

  TEST_CASE_FIXTURE(Classroom, "a run that is killed goes on where it was") {
    std::vector<Task> tasks = handIn(differentAnswers(4));
    options.jobs = 2;
    pid_t runner = fork();
    if (runner == 0) {
      setenv("TMPDIR", desk.path().c_str(), 1);
      permissions(desk.path(), fs::perms{0711});
      options.onProgress = [](std::size_t, std::size_t) { raise(SIGKILL); };
      errorOf([&] { grade(tasks); });
      _exit(0);
    }
    int status = 0;
    waitpid(runner, &status, 0);
    REQUIRE(WTERMSIG(status) == SIGKILL);
    // The task that was under way stops by itself, and leaves no temporary files.
    std::string script = "for i in {1..600}; do ls -d $0/gpulab-*/* || exit 0; sleep 0.1; done; exit 1";
    CHECK(runProcess({.command = {"bash", "-c", script, desk.path()}}).succeeded());
    checkResumes(*this, tasks);
  }

  TEST_CASE_FIXTURE(Classroom, "a limit or a crash is the student's result, and says what happened") {
    options.sandbox.limits = {.callSeconds = 1, .memoryBytes = 384 << 20, .writtenBytes = 8 << 20};
    std::vector<TaskResult> results = grade(
        handIn({answer("sleep(60);"), answer("if (n == 3) abort();" + launch),
                answer("if (n == 3) for (int i = 0; i < 4000; ++i) printf(\"%4000d\\n\", i);\nif (n == 3) sleep(60);"),
                answer("if (n == 3) memset(malloc(512 << 20), 1, 512 << 20), sleep(60);"),
                answer("char* both; if (n == 3) memset(malloc(250 << 20), 1, 250 << 20), gpuMalloc(&both, 250 << 20),"
                       " gpuMemset(both, 1, 250 << 20), gpuDeviceSynchronize(), sleep(60);")}));
    CHECK(results[0].outcome.verdict == Verdict::hang);
    CHECK_CONTAINS(results[1].outcome.cases.at(0).message, "Aborted");
    CHECK(results[1].outcome.cases.at(1).passed());
    CHECK_CONTAINS(results[2].outcome.notes.at(0), "8 MiB");
    CHECK(results[2].outcome.cases.at(0).printed.size() < 70'000);
    CHECK_CONTAINS(results[3].remarks.at(0), "memory");
    CHECK_CONTAINS(results[4].remarks.at(0), "memory");
  }

  TEST_CASE_FIXTURE(Classroom, "a file that exhausts the compiler does not compile") {
    options.sandbox.limits.memoryBytes = 200 << 20;
    std::string millionsOfTokens = "#define ZEROS0 0\n";
    for (int power = 1; power <= 23; ++power)
      millionsOfTokens += fmt::format("#define ZEROS{} ZEROS{}, ZEROS{}\n", power, power - 1, power - 1);
    course::Outcome outcome = grade(answer(launch, millionsOfTokens + "char zeros[] = {ZEROS23};")).outcome;
    CHECK(outcome.verdict == Verdict::compileError);
    CHECK_CONTAINS(outcome.compilerMessages, "memory");
  }

  TEST_CASE_FIXTURE(Classroom, "a compiler that cannot work in the sandbox is a fault, and no student's error") {
    options.sandbox.secrets = {backendFolder("sim") / "libgpulab_sim.so"};
    TaskRunner runner(store, options);
    TaskId id = runner.add(handIn(answer(launch)));
    CHECK(runner.run().faults == 1);
    CHECK_CONTAINS(runner.result(id).fault, "solution.cu does not build");
  }

  TEST_CASE("waiting for a busy processor does not use up a time limit") {
    auto spin = [core = std::to_string(sched_getcpu())](const char* niceness) {
      return ProcessOptions{.command = {"taskset", "-c", core, "nice", "-n", niceness, "bash", "-c",
                                        "while ((SECONDS < 30)); do :; done"}};
    };
    Process hog(spin("0")), starved(spin("19"));
    OwnTimeLimit hogLimit({hog.id()}, 0.6), starvedLimit({starved.id()}, 0.3);
    hog.wait([&] { return starvedLimit.isSpent() || hogLimit.isSpent(); });
    CHECK(!starvedLimit.isSpent());
  }
}

TEST_SUITE("full-disk") {
  TEST_CASE_FIXTURE(Classroom, "a full disk under the results stops the run, which then goes on") {
    keepMountsPrivate();
    SmallDisk disk(store);
    checkSurvivesFullDisk(*this, disk, "No space left");
  }

  TEST_CASE_FIXTURE(Classroom, "a full disk under the compiler is no student's error") {
    keepMountsPrivate();
    ScratchFolder temporary;
    SmallDisk disk(temporary.path());
    setenv("TMPDIR", temporary.path().c_str(), 1);
    checkSurvivesFullDisk(*this, disk, "is full");
    unsetenv("TMPDIR");
  }
}
