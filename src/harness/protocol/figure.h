// A value that was measured for a call, and the bound that a limit sets on it.
#pragma once

#include <string>

namespace gpulab::harness {

struct Figure {
  std::string limit;  // The limit's name.
  double value = 0;
  double bound = 0;
  bool isUpperBound = true;

  bool keepsLimit() const { return isUpperBound ? value <= bound : value >= bound; }
};

}  // namespace gpulab::harness
