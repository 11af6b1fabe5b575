// Rewrites the launches and declarations that nvcc accepts and clang does not. The user's files are not changed: clang
// reads corrected copies in their place, with the same lines.
#pragma once

#include <map>

#include "driver/diagnostics.h"
#include "driver/toolchain.h"

namespace gpulab::sim {

class SourceCorrections {
 public:
  explicit SourceCorrections(ScratchFolder& scratch) : scratch_(scratch) {}

  // Corrects what these errors point to. Returns whether anything has changed.
  bool correct(const std::vector<Diagnostic>& diagnostics);
  [[nodiscard]] Flags flags() const;

 private:
  ScratchFolder& scratch_;
  std::map<std::string, Path> copies_;
};

}  // namespace gpulab::sim
