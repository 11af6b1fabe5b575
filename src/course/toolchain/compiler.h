// Compiles and links through the target's `compile` script, into a scratch folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system/files.h"
#include "course/check/outcome.h"
#include "course/toolchain/confinement.h"

namespace gpulab::course {

class Compiler {
 public:
  Compiler(Target target, ScratchFolder& scratch, Confinement* confinement = nullptr)
      : target_(std::move(target)), scratch_(scratch), confinement_(confinement) {}

  // Nothing if the code is at fault. Both throw Error if the installation is.
  std::optional<Path> compile(const Path& source, const std::vector<std::string>& flags);
  std::optional<Path> link(const std::vector<Path>& objects, const std::vector<std::string>& flags = {});

  // Errors and warnings since the last time.
  std::string takeMessages() { return std::exchange(messages_, {}); }

  // Marks the outcome as not built: a compile error, or else something that the simulator lacks.
  void explainFailure(Outcome& outcome) const;

 private:
  bool runScript(std::vector<std::string> arguments, const std::vector<std::string>& flags);

  Target target_;
  ScratchFolder& scratch_;
  Confinement* confinement_;
  std::string messages_;
  std::vector<report::Finding> unsupported_;
};

// The same path, in a form that no program takes for an option or a response file.
std::string asArgument(const Path& path);

}  // namespace gpulab::course
