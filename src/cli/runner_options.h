#pragma once

#include "classroom/running/task_runner.h"
#include "cli/command.h"

namespace gpulab::cli {

// Adds --jobs, --sandbox, --slurm and related options, and makes the runner show its progress on standard error.
void addRunnerOptions(Command& command, classroom::RunnerOptions& options);

}  // namespace gpulab::cli
