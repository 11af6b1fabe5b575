#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "base/language/language.h"

namespace gpulab::report {

// The one line that goes with simulated times. `device` is the name or the key of the simulated GPU.
inline std::string estimateNote(std::string_view device) {
  std::string name(device.substr(0, device.find(" (simulated)")));
  const bool isKey = name.find(' ') == std::string::npos;
  if (isKey) std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (name.ends_with("H100") || name.ends_with("H200"))
    return tr("the GPU's times are the simulator's estimates for an {}", name);
  return tr("the GPU's times are the simulator's estimates for an {}, from published figures and not validated", name);
}

}  // namespace gpulab::report
