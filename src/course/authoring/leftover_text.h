// Finds text that a teacher's lab still has from the lab that it was copied from: the template, or `new-lab --from`.
#pragma once

#include "course/authoring/verify.h"

namespace gpulab::course {

// Returns a claim for each handout, title or set of hints that is unchanged. These are warnings, with one exception: an
// unchanged handout fails if the task has changed, which we detect because the original's solution no longer passes.
std::vector<Claim> claimsOnLeftoverText(const Lab& lab, const Target& target, const CheckOptions& options);

}  // namespace gpulab::course
