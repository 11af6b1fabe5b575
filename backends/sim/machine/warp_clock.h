// What clock() returns in a kernel: a running estimate, which need not equal the time that the replay finds later.
#pragma once

#include <cstdint>

namespace gpulab::sim {

struct WarpClock {
  static constexpr std::uint64_t cyclesPerStep = 4;
  static constexpr std::uint64_t globalLoadCycles = 200;

  // The warps of a block take turns, and each one counts only its own steps.
  void resume(std::uint64_t blockSteps) { cycles -= cyclesPerStep * blockSteps; }
  void pause(std::uint64_t blockSteps) { cycles += cyclesPerStep * blockSteps; }

  // A loop that waits for the clock would take too long to simulate. So the clock leaps ahead each time that a branch
  // depends on it, by a share of the time so far that is too small to matter.
  std::uint64_t read(std::uint64_t blockSteps, bool decidesBranch) {
    const std::uint64_t now = cycles + cyclesPerStep * blockSteps;
    if (decidesBranch) {
      cycles += now / 256;
      spun = now;
    }
    return now;
  }

  std::uint64_t cycles = 0;
  std::uint64_t spun = 0;  // The last time that a branch depended on.
};

}  // namespace gpulab::sim
