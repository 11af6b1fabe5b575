// Faults in the masks of shuffles, votes and matrix instructions.
#pragma once

#include "checks/undefined_values.h"

namespace gpulab::sim {

// For lanes that run an operation whose mask does not name them.
void reportLanesOutsideMask(const Step& step, LaneMask strangers);

// For lanes that wait at an operation for others which will never come.
[[noreturn]] void reportMissingLanes(const Step& step);

// Reading from a lane that does not take part is a fault only if the value is used.
UndefinedWord undefinedByShuffle(const Step& step, int lane, int source);

void checkWholeGroups(const Step& step);

}  // namespace gpulab::sim
