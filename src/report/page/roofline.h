// Operations a second against operations a byte, under the limits of a GPU.
#pragma once

#include <vector>

#include "report/page/html.h"

namespace gpulab::report {

struct RooflinePoint {
  std::string label;
  std::string tooltip;
  double intensity = 0;
  double flops = 0;          // In a second.
  double baselineFlops = 0;  // It is 0 if there is nothing to compare with.
};

// A limit that is not known is 0.
struct Roofs {
  double bytesPerSecond = 0;
  double flopsPerSecond = 0;
  std::string unit;  // What does those operations.
};

// `xName` says which bytes count. The picture is empty if no point has operations.
Html roofline(std::vector<RooflinePoint> points, const Roofs& limits, const std::string& xName);

}  // namespace gpulab::report
