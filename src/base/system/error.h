#pragma once

#include <stdexcept>

#include "base/language/language.h"

namespace gpulab {

// The call or the installation is at fault, never the student's program. The message names the cause and the next step.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gpulab
