// Compiles device code that the program holds as text, with the simulator's own compile script.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpulab::sim {

struct SourceText {
  std::string name;
  std::string text;
};

struct Compilation {
  std::optional<std::string> ptx;  // Nothing if the source is wrong.
  std::string log;
  std::string folder;  // The PTX says that the files are in this one, which is named after their contents.
};

// The first file is compiled, and may include the others. Their names are relative, with no "..". Throws
// UnsupportedPtx if the fault is not the source's.
Compilation compileSource(const std::vector<SourceText>& files, const std::vector<std::string>& flags);

}  // namespace gpulab::sim
