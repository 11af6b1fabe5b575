// A lab's mistakes.toml: typical mistakes, each a small change to solution.cu, with the verdict that it must get.
#pragma once

#include <string>
#include <vector>

#include "base/system/files.h"
#include "schema/verdict.h"

namespace gpulab::course {

struct Mistake {
  std::string name;
  std::string source;  // The solution, with the mistake made.
  report::Verdict verdict;
  std::string says;  // Text that the check's messages must hold; may be empty.
  int warpSize;
};

// Another honest solution, which must pass.
struct Alternative {
  std::string name;
  std::string source;
};

struct Variants {
  std::vector<Mistake> mistakes;
  std::vector<Alternative> alternatives;
};

Variants loadVariants(const Path& labFolder);

}  // namespace gpulab::course
