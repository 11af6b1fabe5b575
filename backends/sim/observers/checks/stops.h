// Reports why a kernel stops (an assertion, a trap, a bad call and so on), and reports an invalid free in device code.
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
