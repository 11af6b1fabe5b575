// Each is in a file of its own.
#pragma once

#include "cli/command.h"

namespace gpulab::cli {

void addListCommand(Command& gpulab);
void addStartCommand(Command& gpulab);
void addCheckCommand(Command& gpulab);
void addHintCommand(Command& gpulab);
void addBenchCommand(Command& gpulab);
void addRunCommand(Command& gpulab);
void addDebugCommand(Command& gpulab);
void addProfileCommand(Command& gpulab);
void addExplainCommand(Command& gpulab);
void addVerifyCommand(Command& gpulab);
void addWatchCommand(Command& gpulab);
void addResetCommand(Command& gpulab);
void addSolutionCommand(Command& gpulab);
void addDoctorCommand(Command& gpulab);
void addCompletionCommand(Command& gpulab);
void addNewLabCommand(Command& gpulab);
void addGradeTaskCommand(Command& gpulab);
void addAssignCommand(Command& gpulab);
void addSubmitCommand(Command& gpulab);
void addAutogradeCommand(Command& gpulab);
void addGradeCommand(Command& gpulab);

}  // namespace gpulab::cli
