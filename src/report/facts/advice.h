// What a student can try. tests/sim/timing/kernels/advice.cu follows each piece on a GPU, to show that it helps.
#pragma once

#include "report/facts/kernel_profile.h"

namespace gpulab::report {

enum class Waste { sectors, bankConflicts, divergence, localMemory };

struct Advice {
  Waste waste;
  const LineProfile* line;
  std::string text;
};

// For each kind of waste, what to try on the line that wastes the most.
std::vector<Advice> adviceFor(const KernelProfile& kernel);
// The one thing to try against what limits the kernel. It is empty if times were not estimated.
std::string whatToTry(const KernelProfile& kernel);

}  // namespace gpulab::report
