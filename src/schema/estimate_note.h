#pragma once

#include <string>
#include <string_view>

#include "base/language/language.h"

namespace gpulab::report {

// The one line that goes with simulated times. `device` is the name of the simulated GPU.
inline std::string estimateNote(std::string_view device) {
  const auto isNamed = [&](std::string_view model) { return device.find(model) != std::string_view::npos; };
  if (isNamed("H100") || isNamed("H200")) return tr("the GPU's times are the simulator's estimates for an {}", device);
  return tr("the GPU's times are the simulator's estimates for an {}, from published figures and not validated", device);
}

}  // namespace gpulab::report
