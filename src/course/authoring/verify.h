// Tests a lab. Its starter must compile and fail, its solutions must pass, and each mistake must get its verdict.
#pragma once

#include <functional>
#include <string>

#include "course/check/check.h"

namespace gpulab::course {

struct Claim {
  std::string statement;
  bool holds;
  std::optional<Outcome> evidence{};
  bool skipped = false;    // The claim cannot be checked here. The evidence's notes say why.
  bool isWarning = false;  // The statement describes something to fix, but the lab still passes.
};

// In the simulator it checks both warp sizes, unless the target names one. Mistakes run only in the simulator, because
// on a GPU their effects are unpredictable. Returns whether all claims hold.
bool verifyLab(const Lab& lab, const Target& target, const CheckOptions& options,
               const std::function<void(const Claim&)>& onClaim);

}  // namespace gpulab::course
