// A class that hands in answers to the lab `triple`.
#pragma once

#include <string>
#include <vector>

#include "classroom/running/task_runner.h"
#include "support/checks.h"

using namespace gpulab;             // NOLINT
using namespace gpulab::classroom;  // NOLINT
// Wraps `body` in the lab's function, and puts `preamble` before it. `launch` is the right body.
std::string answer(const std::string& body, const std::string& preamble = "");
inline const std::string launch = "tripleKernel<<<n / 256 + 1, 256>>>(in, out, n);\n";

// Returns answers that all differ in text. Every second one is wrong.
std::vector<std::string> differentAnswers(int count);

// The mode in GPULAB_TEST_SANDBOX, or else the best. Skips the whole test if that does not work here.
sandbox::SandboxSettings testedSandbox();

[[noreturn]] void skipTest(const std::string& reason);

class Classroom {
 public:
  Classroom();

  Task handIn(const std::string& source);
  std::vector<Task> handIn(const std::vector<std::string>& sources);

  // Also stores the run's summary. The test fails if any result is a fault.
  std::vector<TaskResult> grade(const std::vector<Task>& tasks);
  TaskResult grade(const std::string& source) { return grade({handIn(source)})[0]; }

  ScratchFolder desk;
  course::Lab lab;
  Path store = desk.path() / "store";
  RunnerOptions options{.sandbox = testedSandbox()};
  RunSummary summary;
};

// Returns the text that the store would hold for each result.
std::vector<std::string> textsOf(const std::vector<TaskResult>& results);
