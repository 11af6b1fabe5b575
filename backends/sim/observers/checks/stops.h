// Explains why a kernel stops, and a bad call of free.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class StopChecker : public Observer {
 public:
  using Observer::Observer;

  void stopping(const Step& step, const Stop& stop);
  void badFree(const Step& step, int lane, Allocation* nearest);
};

}  // namespace gpulab::sim
