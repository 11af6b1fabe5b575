// Proves a lab: its starter compiles and fails, its solutions pass, and each typical mistake gets its verdict.
#pragma once

#include <functional>
#include <string>

#include "course/check/check.h"

namespace gpulab::course {

struct Claim {
  std::string statement;
  bool holds;
  std::optional<Outcome> evidence{};
  bool skipped = false;    // It cannot be shown here; the evidence's notes say why.
  bool isWarning = false;  // The statement is something to mend, which does not fail the lab.
};

// In the simulator, at both warp sizes unless the target names one. Mistakes run only there: on a GPU their effects are
// a matter of luck. Returns whether all claims hold.
bool verifyLab(const Lab& lab, const Target& target, const CheckOptions& options,
               const std::function<void(const Claim&)>& onClaim);

}  // namespace gpulab::course
