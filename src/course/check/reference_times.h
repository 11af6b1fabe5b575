// The estimated times of a lab's own files, with which a student's file is compared.
#pragma once

#include <optional>

#include "course/catalogue/recorded_times.h"
#include "course/check/check.h"

namespace gpulab::course {

// The files of the lab that are worth comparing with: the starter, the baselines for this backend, the solution and the
// tuned one. Their names are left empty, except the baselines'.
std::vector<Baseline> referenceFilesOf(const Lab& lab, const std::string& backend);
// Changes whenever the test or one of those files does.
std::string fingerprintOfReferences(const Lab& lab);

RecordedTime estimatedTimeOf(const std::string& file, const harness::CaseResult& benchmark);

// The recorded estimates for this simulated GPU. If they are missing or out of date, the solution is estimated now.
// Returns nothing if there is no solution either.
std::optional<RecordedRun> referenceEstimates(const Lab& lab, const Target& target);

// The lab's recorded runs, with new estimates for the two default GPUs. With `keepsCurrent`, those that are up to date
// are not repeated.
std::vector<RecordedRun> withFreshEstimates(const Lab& lab, bool keepsCurrent);
// The times.toml that goes out with a teacher's lab. It is empty if there is nothing to record.
std::string recordedTimesToPack(const Lab& lab);

}  // namespace gpulab::course
