#include <cstdio>
#include <exception>

#include "base/system/interrupt.h"
#include "base/text/palette.h"
#include "cli/commands/commands.h"

namespace {

void defineCommands(gpulab::cli::Command& gpulab) {
  addListCommand(gpulab);
  addStartCommand(gpulab);
  addWatchCommand(gpulab);
  addCheckCommand(gpulab);
  addHintCommand(gpulab);
  addResetCommand(gpulab);
  addSolutionCommand(gpulab);
  addSubmitCommand(gpulab);
  addBenchCommand(gpulab);
  addRunCommand(gpulab);
  addDebugCommand(gpulab);
  addProfileCommand(gpulab);
  addExplainCommand(gpulab);
  addDoctorCommand(gpulab);
  addCompletionCommand(gpulab);
  addNewLabCommand(gpulab);
  addVerifyCommand(gpulab);
  addAssignCommand(gpulab);
  addAutogradeCommand(gpulab);
  addGradeTaskCommand(gpulab);
  addGradeCommand(gpulab);
}

int runCommand(int count, char** words) {
  try {
    return gpulab::cli::dispatch({words + 1, words + count}, defineCommands);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s %s\n", gpulab::Palette::of(stderr).error("gpulab:").c_str(), error.what());
    return 2;
  }
}

}  // namespace

int main(int count, char** words) {
  using namespace gpulab;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Keeps stdout and stderr in order, even in a pipe.
  catchInterrupts();
  try {
    int status = runCommand(count, words);
    endDescendants();
    throwIfInterrupted();
    return status;
  } catch (const Interrupted& interrupted) {
    dieOf(interrupted);
  }
}
