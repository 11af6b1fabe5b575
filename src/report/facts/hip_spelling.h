// The simulator words its findings with CUDA's names. This gives a HIP program HIP's.
#pragma once

#include <set>
#include <string>

#include "schema/finding.h"

namespace gpulab::report {

class HipSpelling {
 public:
  // The names in the program's own source stay as they are.
  explicit HipSpelling(std::string_view source);

  // Whether the source has more of HIP's names than of CUDA's.
  [[nodiscard]] bool suitsSource() const { return hipNames_ > cudaNames_; }

  // The result is in the current language only.
  void respell(Finding& finding) const;

 private:
  [[nodiscard]] std::string respelled(const std::string& word) const;

  std::set<std::string> ownWords_;
  int hipNames_ = 0, cudaNames_ = 0;
};

}  // namespace gpulab::report
