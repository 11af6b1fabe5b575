// The part of `verify` that keeps a lab's times.toml up to date.
#pragma once

#include "course/authoring/verify.h"

namespace gpulab::course {

// The simulator estimates the lab's own files, and a GPU measures them. The times are written only for a lab that was
// given as a folder. For one of the installed course, the estimates are compared with the recorded ones.
std::optional<Claim> claimOnRecordedTimes(const Lab& lab, const Target& target, const CheckOptions& options);

}  // namespace gpulab::course
