// Finds text that a teacher's lab still has from the lab that it began as: the template, or that of `new-lab --from`.
#pragma once

#include "course/authoring/verify.h"

namespace gpulab::course {

// A claim for each handout, title or set of hints that is unchanged. A handout's claim fails if the lab's task has
// changed, which shows in that the original's solution no longer passes. All others are warnings.
std::vector<Claim> claimsOnLeftoverText(const Lab& lab, const Target& target, const CheckOptions& options);

}  // namespace gpulab::course
