// Reads the flags of nvcc and hipcc that a book's command line has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpulab::course {

// In the spelling of schema/compile_request.h, which suits every backend.
struct BuildFlags {
  std::vector<std::string> compiler{};
  std::vector<std::string> linker{};

  void addToBoth(std::string_view flag) {
    compiler.emplace_back(flag);
    linker.emplace_back(flag);
  }
};

// Removes those flags from `words`. Throws Error if one lacks its value, or cannot be honoured.
BuildFlags takeNvccFlags(std::vector<std::string>& words);

}  // namespace gpulab::course
