// --png FILE
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "course/check/check.h"

namespace gpulab::cli {

class PngOption {
 public:
  void addTo(Command& command);

  // Does nothing without the option. Otherwise it checks the path, requires exactly one lab that has a picture, and
  // tells the check to keep pictures.
  void prepare(const std::vector<course::Lab>& labs, course::CheckOptions& options) const;

  void write(const course::Outcome& outcome) const;

 private:
  std::string file_;
};

}  // namespace gpulab::cli
