#pragma once

#include <stdexcept>

#include "base/language/language.h"

namespace gpulab {

// An error in the command's usage or the installation, never in the student's program.
// The message gives the cause and what to do next.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gpulab
