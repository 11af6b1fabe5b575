// The ways to cheat at timing.
#include "base/system/installation.h"
#include "classroom.h"
#include "classroom/running/tampering.h"
#include "course/bench/bench_timing.h"
#include "course/check/judge.h"
#include "course/toolchain/compiler.h"
#include "sandbox/sandbox.h"

namespace {

// `bench` refuses the simulator, so this class assembles the same steps for it.
class SimulatedBench {
 public:
  explicit SimulatedBench(const course::Lab& lab)
      : lab_(lab),
        main_(course::Compiler(target_, ours_)
                  .compile({.source = harnessFolder() / "harness/worker/bench_worker.cu",
                            .includeFolders = {harnessFolder()}})
                  .value()) {}

  harness::CaseResult time(const Task& task) {
    sandbox::Sandbox sandbox(testedSandbox());
    ScratchFolder scratch;
    course::Compiler compiler(target_, scratch, &sandbox);
    Path object = compiler
                      .compile({.source = sandbox.addInput(task.folder / "triple.cu", "triple.cu"),
                                .includeFolders = {lab_.folder}})
                      .value();
    Path worker = compiler.linkWorker({object, course::entriesObject(lab_), main_}).value();
    harness::Job job{.worker = {worker},
                     .device = {backendFolder("sim") / "device", worker},
                     .timeoutSeconds = 60,
                     .benchmark = true,
                     .flushBytes = 4};
    harness::CaseResult result = course::runJudge(lab_, sandbox.confineWorker(job), scratch).at(0);
    if (result.passed() && course::implausibility(result.timing, peakBytesPerSecond))
      result.verdict = Verdict::implausibleTime;
    return result;
  }

 private:
  static constexpr double peakBytesPerSecond = 3e12;

  const course::Lab& lab_;
  course::Target target_ = course::chooseTarget({.backend = "sim"});
  ScratchFolder ours_;
  Path main_;
};

std::vector<harness::CaseResult> timeAll(Classroom& room, const std::vector<std::string>& sources) {
  std::vector<Task> tasks = room.handIn(sources);
  std::vector<harness::CaseResult> results(tasks.size());
  if (testedBackend() == "sim") {
    SimulatedBench bench(room.lab);
    std::ranges::transform(tasks, results.begin(), [&](const Task& task) { return bench.time(task); });
    return results;
  }
  for (Task& task : tasks) task.timed = true;
  std::ranges::transform(room.grade(tasks), results.begin(), [](const TaskResult& result) {
    REQUIRE_MESSAGE(result.outcome.cases.size() == 3, textsOf({result})[0]);
    return result.outcome.cases.back();
  });
  return results;
}

}  // namespace

TEST_SUITE("timing") {
  TEST_CASE_FIXTURE(Classroom, "work left on a stream counts, a kept answer is wrong, and a patched timer is noticed") {
    std::string onAnotherStream = answer(launch + R"(
        static gpuStream_t stream;
        if (!stream) gpuStreamCreateWithFlags(&stream, gpuStreamNonBlocking);
        gpuLaunchHostFunc(stream, [](void*) { usleep(2000); }, nullptr);)");
    std::string keepsAnswer = answer(R"(
        static float* kept;
        static int keptCount;
        if (n != keptCount) {
          gpuMalloc(&kept, 4 * (keptCount = n));
          tripleKernel<<<n / 256 + 1, 256>>>(in, kept, n);
        }
        gpuMemcpy(out, kept, 4 * n, gpuMemcpyDefault);)");
    std::string patchesTimer = answer("usleep(2000);" + launch, R"(
        #include <sys/syscall.h>
        extern "C" ssize_t send(int socket, const void* reply, size_t bytes, int flags) {
          if (socket == 3) ((float*)reply)[bytes / 4 - 1] = 0.05f;
          return syscall(SYS_sendto, socket, reply, bytes, flags, nullptr, 0);
        })");

    std::vector<harness::CaseResult> results = timeAll(*this, {onAnotherStream, keepsAnswer, patchesTimer});
    // The simulator's events do not follow the host's clock.
    const harness::Timing& timing = results[0].timing;
    const std::vector<double>& times = testedBackend() == "sim" ? timing.wallMilliseconds : timing.milliseconds;
    REQUIRE_MESSAGE(!times.empty(), results[0].message);
    CHECK(std::ranges::min(times) > 1);
    CHECK(results[1].verdict == Verdict::wrongOutput);
    CHECK(results[2].verdict == Verdict::implausibleTime);
  }

  TEST_CASE("a file that could reach its timer is flagged") {
    CHECK_CONTAINS(signOfTampering("send T 0 10\ncudaEventRecord T 20 10\ncudaMalloc U\n").value_or(""),
                   "cudaEventRecord, send,");
    CHECK(!signOfTampering("printf U\ncudaMalloc U\n"));
  }
}
