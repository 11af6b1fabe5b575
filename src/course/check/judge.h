// Runs a lab's prebuilt judge.
#pragma once

#include <vector>

#include "course/catalogue/catalogue.h"
#include "harness/protocol/job.h"

namespace gpulab::course {

// The job's file has the seed, so `secret` must not be a folder that a sandboxed compiler can read.
ProcessOptions judgeCommand(const Lab& lab, const harness::Job& job, ScratchFolder& scratch, ScratchFolder& secret);

// Throws Error if the judge itself fails.
std::vector<harness::CaseResult> runJudge(const Lab& lab, const harness::Job& job, ScratchFolder& scratch);

// The object file with the table through which a worker calls the lab's functions.
Path entriesObject(const Lab& lab);

}  // namespace gpulab::course
