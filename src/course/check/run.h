// Compiles and runs any CUDA, HIP or gpu* program.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "course/check/outcome.h"
#include "course/toolchain/nvcc_flags.h"

namespace gpulab::course {

struct RunOptions {
  std::vector<std::string> files{};
  std::vector<std::string> includeFolders{};
  std::vector<std::string> definitions{};
  std::vector<std::string> libraries{};
  BuildFlags flags{};
  std::vector<std::string> arguments{};
  int counters = 0;       // As in Target::environment.
  bool askPtxas = false;  // Gets register counts if nvcc is installed. It takes a second or more.

  // Receives the compiler's messages before the program starts, because the program writes to the same terminal.
  std::function<void(const std::string&)> onCompiled{};
  // Receives the report so far while the program runs, and once more if Ctrl-C ends it.
  std::function<void(const report::SimReport&)> onReport{};
};

// Nothing if it does not compile. The outcome gets the compiler's messages, and in that case its verdict.
std::optional<Path> buildProgram(const RunOptions& options, ScratchFolder& scratch, Outcome& outcome);

Outcome runProgram(const Target& target, const RunOptions& options);

}  // namespace gpulab::course
