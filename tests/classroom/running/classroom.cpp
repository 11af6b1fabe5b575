#include "classroom.h"

#include <cstdio>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "classroom/running/formats.h"
#include "sandbox/sandbox.h"

std::string answer(const std::string& body, const std::string& preamble) {
  return R"(#include <gpu/gpu.h>
#include <unistd.h>
#include "lab.h"
__global__ void tripleKernel(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 3 * in[i];
}
)" + preamble +
         "\nvoid triple(const float* in, float* out, int n) {\n" + body + "\n}\n";
}

std::vector<std::string> differentAnswers(int count) {
  std::vector<std::string> sources(count);
  for (int i = 0; i < count; ++i) sources[i] = answer(fmt::format("n += {}; {} // {}", i % 2, launch, i));
  return sources;
}

void skipTest(const std::string& reason) {
  std::printf("Skipped: %s\n", reason.c_str());
  std::exit(77);
}

sandbox::SandboxSettings testedSandbox() {
  const char* mode = std::getenv("GPULAB_TEST_SANDBOX");
  sandbox::SandboxSettings settings{.mode = mode != nullptr ? mode : "auto"};
  // Ask the kernel directly. If we asked our own sandbox, a bug in it would skip the test and not fail it.
  constexpr long landlockCreateRuleset = 444;
  bool hasLandlock = syscall(landlockCreateRuleset, nullptr, 0, 1) > 0;
  static const bool hasBubblewrap =
      runProcess({.command = {"sh", "-c", "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev true"}})
          .succeeded();
  if (settings.mode == "bubblewrap" && !hasBubblewrap) skipTest("bubblewrap is missing, or may not make namespaces");
  if (settings.mode == "landlock" && !hasLandlock) skipTest("this kernel has no Landlock");
  if (settings.mode == "auto" && !hasBubblewrap && !hasLandlock) skipTest("neither bubblewrap nor Landlock works here");
  return settings;
}

Classroom::Classroom() : lab(course::openLab(prefix() / "tests/triple")) {}

Task Classroom::handIn(const std::string& source) {
  Path folder = desk.newPath("student");
  makeFolder(folder);
  writeFile(folder / "triple.cu", source);
  return {.lab = &lab, .folder = folder, .seed = 987654321, .target = {.backend = testedBackend()}};
}

std::vector<Task> Classroom::handIn(const std::vector<std::string>& sources) {
  std::vector<Task> tasks(sources.size());
  std::ranges::transform(sources, tasks.begin(), [&](const std::string& source) { return handIn(source); });
  return tasks;
}

std::vector<TaskResult> Classroom::grade(const std::vector<Task>& tasks) {
  TaskRunner runner(store, options);
  std::vector<TaskId> ids(tasks.size());
  std::ranges::transform(tasks, ids.begin(), [&](const Task& task) { return runner.add(task); });
  summary = runner.run();
  std::vector<TaskResult> results;
  for (const TaskId& id : ids) {
    results.push_back(runner.result(id));
    REQUIRE(results.back().fault == "");
  }
  return results;
}

std::vector<std::string> textsOf(const std::vector<TaskResult>& results) {
  std::vector<std::string> texts(results.size());
  std::ranges::transform(results, texts.begin(), resultText);
  return texts;
}
