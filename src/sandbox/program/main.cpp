// lib/gpulab/sandbox: the wrapper for each compiler and worker that grading starts.
#include <cstdio>

#include "sandbox/program/inside.h"
#include "sandbox/program/supervisor.h"

int main(int count, char** words) {
  using namespace gpulab::sandbox;
  std::vector<std::string> arguments(words + 1, words + count);
  Policy policy = parsePolicy(arguments);
  if (policy.command.empty()) {
    std::fputs("This is the sandbox that `gpulab grade` runs.\n", stderr);
    return 2;
  }
  if (arguments[0] == insideFlag) runInside(policy);
  supervise(policy);
}
