// Whether a file is close to a lab's own solution. It is a reason to look, and never changes a grade.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"

namespace gpulab::classroom {

class CopyDetector {
 public:
  explicit CopyDetector(const course::Lab& lab);

  // Its kernels are so short that right answers are alike: only a copy of the whole file, or of its comments, shows.
  bool isTooShortToTell() const { return solutions_.empty() || solutions_.front().isShort; }

  // A sentence for the teacher.
  std::optional<std::string> suspicionOf(const std::string& source) const;

 private:
  using Phrases = std::set<std::string>;

  // Each set is less what the student was given.
  struct Solution {
    std::string name;
    Phrases kernels, whole, comments;
    bool isShort;
  };

  std::vector<Solution> solutions_;
};

}  // namespace gpulab::classroom
