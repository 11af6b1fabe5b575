// Faults in the masks of shuffles, votes and matrix instructions.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class WarpMaskChecker : public Observer {
 public:
  using Observer::Observer;

  void lanesOutsideMask(const Step& step, LaneMask lanesOutsideMask);
  void matrixInstruction(const Step& step);
  void tileAddressGiven(const Step& step);
  void lanesMet(Warp& warp, LaneMask lanes, CollectiveKind kind) {
    if (kind == CollectiveKind::ballot && lanes >> laneGroup != 0) checkWideBallot(warp, lanes);
  }

 private:
  void checkWideBallot(Warp& warp, LaneMask lanes);
};

// Reports a deadlock: these lanes wait at a warp function for lanes that will never arrive.
[[noreturn]] void reportMissingLanes(FindingLog& findings, const Step& step);

// Reading from a lane that does not take part is a fault only if the value is used.
void describeShuffleFromAbsentLane(Finding& finding, const Step& step, int lane, int source);

}  // namespace gpulab::sim
