// A class that hands in answers to the lab `triple`.
#pragma once

#include <string>
#include <vector>

#include "classroom/running/task_runner.h"
#include "support/checks.h"

using namespace gpulab;             // NOLINT
using namespace gpulab::classroom;  // NOLINT
// Where `launch` is the right answer, and `preamble` comes before the function.
std::string answer(const std::string& body, const std::string& preamble = "");
inline const std::string launch = "tripleKernel<<<n / 256 + 1, 256>>>(in, out, n);\n";

// Each with another text, and every other one wrong.
std::vector<std::string> differentAnswers(int count);

// The mode in GPULAB_TEST_SANDBOX, or else the best. Skips the whole test if that does not work here.
sandbox::SandboxSettings testedSandbox();

[[noreturn]] void skipTest(const std::string& reason);

class Classroom {
 public:
  Classroom();

  Task handIn(const std::string& source);
  std::vector<Task> handIn(const std::vector<std::string>& sources);

  // Keeps the summary. None of the results may be a fault.
  std::vector<TaskResult> grade(const std::vector<Task>& tasks);
  TaskResult grade(const std::string& source) { return grade({handIn(source)})[0]; }

  ScratchFolder desk;
  course::Lab lab;
  Path store = desk.path() / "store";
  RunnerOptions options{.sandbox = testedSandbox()};
  RunSummary summary;
};

// All that is stored of them.
std::vector<std::string> textsOf(const std::vector<TaskResult>& results);
