// Runs a grid's blocks on all host threads.
#pragma once

#include <optional>

#include "machine/pass.h"

namespace gpulab::sim {

struct ParallelOutcome {
  std::optional<Restart> restart;  // Why the pass must be run again, if so.
  // The block that stopped the kernel. How far the later ones came depends on the host.
  std::optional<std::uint64_t> stoppedAtBlock;
};

ParallelOutcome runInParallel(Pass& pass);

}  // namespace gpulab::sim
